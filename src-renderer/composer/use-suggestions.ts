import { useState } from 'react';
import { formatMention, mentionBefore } from '#shared/mentions.ts';
import { useRequest } from '../engine/index.ts';
import { baseName } from '../ui/index.ts';

export interface Suggestion {
  kind: 'command' | 'file' | 'folder';
  label: string;
  detail?: string;
  /** What replaces the text from `start` to the caret. */
  text: string;
  start: number;
}

export interface Suggestions {
  items: Suggestion[];
  active: number;
  /** False while the items are still those for an earlier keystroke. */
  fresh: boolean;
  setActive: (index: number) => void;
  dismiss: () => void;
}

/** Completions for the slash command or the `@` mention at the caret. */
export function useSuggestions(chat: string, text: string, caret: number, wanted: boolean): Suggestions {
  const [choice, setChoice] = useState({ text, active: 0, dismissed: false });
  if (choice.text !== text) setChoice({ text, active: 0, dismissed: false });

  const enabled = wanted && !choice.dismissed;
  const mention = enabled ? mentionBefore(text, caret) : undefined;
  const isCommand = enabled && !mention && caret === text.length && /^\/.{0,500}$/.test(text);
  const files = useRequest(
    'composer.files',
    { chat, query: mention?.query ?? '' },
    { enabled: mention !== undefined, keepPrevious: true },
  );
  const commands = useRequest(
    'commands.complete',
    { chat, line: isCommand ? text : '' },
    { enabled: isCommand, keepPrevious: true },
  );

  let items: Suggestion[] = [];
  if (mention) {
    items = (files.data ?? []).map(({ path, isFolder }) => ({
      kind: isFolder ? 'folder' : 'file',
      label: baseName(path),
      detail: path.slice(0, -baseName(path).length),
      text: `${formatMention(isFolder ? `${path}/` : path)} `,
      start: mention.start,
    }));
  } else if (isCommand) {
    items = (commands.data ?? []).map(({ line, label, detail }) => ({
      kind: 'command',
      label,
      detail,
      text: line,
      start: 0,
    }));
  }

  return {
    items,
    active: Math.min(choice.active, items.length - 1),
    fresh: !(mention ? files : commands).isPlaceholderData,
    setActive: (active) => setChoice({ ...choice, active }),
    dismiss: () => setChoice({ ...choice, dismissed: true }),
  };
}
