import type { ContextKind } from '#shared/contract/context.ts';

/** Fixed parts are grey and the conversation takes the accent, so that green and red keep their meaning. */
export const KINDS: Record<ContextKind, { label: string; colour: string }> = {
  system: { label: 'System prompt', colour: 'bg-muted' },
  tools: { label: 'Tools', colour: 'bg-muted/55' },
  instructions: { label: 'Instructions', colour: 'bg-muted/30' },
  summary: { label: 'Summary', colour: 'bg-warning' },
  messages: { label: 'Messages', colour: 'bg-accent' },
  replies: { label: 'Replies', colour: 'bg-accent/60' },
  results: { label: 'Tool results', colour: 'bg-accent/30' },
};
