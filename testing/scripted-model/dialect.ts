import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';

export interface SeenMessage {
  role: 'user' | 'assistant' | 'tool';
  text: string;
  calls?: { id: string; name: string; input: unknown }[];
  /** The call that a tool message answers. */
  call?: string;
  /** Data URLs. */
  images?: string[];
  reasoning?: string;
}

/** A request, in the same form for every protocol. */
export interface Conversation {
  system: string;
  messages: SeenMessage[];
  tools: string[];
}

/** A reply, cut into the pieces that go on the wire. */
export interface Answer {
  reasoning: string[];
  text: string[];
  calls: { id: string; name: string; pieces: string[] }[];
  cutOff: boolean;
  usage: { input: number; cached: number; output: number; reasoning: number; cost?: number };
}

/** Where a held reply waits: after its text, before its calls. */
export const HOLD = Symbol('hold');

/** One protocol, as a strict server speaks it. */
export interface Dialect {
  /** What follows the host in the base URL. */
  base: string;
  /** What follows the base URL in a request for a reply. */
  path: string;
  contentType: string;
  /** Answers to requests about models, by path. */
  listings: Record<string, unknown>;
  /** Throws what the real service would refuse. */
  read(body: unknown, headers: IncomingHttpHeaders): Conversation;
  frames(answer: Answer, body: unknown): Iterable<string | typeof HOLD>;
  /** The reply to a request that is not streamed. */
  whole?(answer: Answer): unknown;
}

export const toolName = z.string().regex(/^[A-Za-z_][\w-]{0,63}$/);

export const toolSchema = z.looseObject({
  type: z.literal('object'),
  properties: z.record(z.string(), z.unknown()),
  anyOf: z.never().optional(),
  oneOf: z.never().optional(),
  allOf: z.never().optional(),
  $schema: z.never().optional(),
});

export const functionTool = z.strictObject({
  type: z.literal('function'),
  function: z.strictObject({ name: toolName, description: z.string(), parameters: toolSchema }),
});

export function parseArguments(text: string): unknown {
  return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
}

export function serverEvent(data: unknown, name?: string): string {
  return `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}

/** What every service refuses: empty messages, and calls and results that do not pair up. */
export function checkConversation({ messages }: Conversation): void {
  if (messages.length === 0) throw new Error('There are no messages.');
  const seen = new Set<string>();
  const open = new Set<string>();
  for (const { role, text, calls = [], call = '', images = [] } of messages) {
    if (role === 'tool') {
      if (!open.delete(call)) throw new Error(`The result for ${call} follows no such call.`);
      continue;
    }
    if (open.size > 0) break;
    if (!text.trim() && calls.length + images.length === 0) throw new Error(`An empty ${role} message.`);
    for (const { id } of calls) {
      if (seen.has(id)) throw new Error(`Two calls have the id ${id}.`);
      seen.add(id);
      open.add(id);
    }
  }
  if (open.size > 0) throw new Error(`No result follows the call ${[...open].join(', ')}.`);
}
