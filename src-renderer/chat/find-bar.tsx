import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import { useChat, useRequest } from '../engine/index.ts';
import { IconButton } from '../ui/index.ts';
import { useSignal } from '../window/signals.ts';
import { focusComposer } from '../window/window-store.ts';
import { markMatches } from './mark-matches.ts';

interface FindBarProps {
  chat: string;
  within: RefObject<HTMLElement | null>;
  /** Called with each record that the search moves to, and with none when it ends. */
  onFind: (record: string | undefined) => void;
}

/** The engine does the finding, so it reaches rows that are folded, out of view or not loaded. */
export function FindBar({ chat, within, onFind }: FindBarProps): ReactNode {
  const [query, setQuery] = useState<string>();
  /** Counted back from the newest match. */
  const [steps, setSteps] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const { data, refetch } = useRequest(
    'chat.find',
    { chat, query: query ?? '' },
    { enabled: Boolean(query), keepPrevious: true },
  );
  const matches = (query && data) || [];
  const position = matches.length - 1 - (steps % (matches.length || 1));
  const current = matches[position];
  const busy = useChat(chat, ({ live }) => live.busy);

  const search = (text: string | undefined): void => {
    setQuery(text);
    setSteps(0);
  };
  useSignal('find-in-chat', (text) => {
    flushSync(() => search(text ?? query ?? ''));
    input.current?.select();
  });

  const report = useEffectEvent(onFind);
  useEffect(() => report(current), [current]);
  useEffect(
    () => (query && within.current ? markMatches(within.current, query) : undefined),
    [query, within, current],
  );
  const findAgain = useEffectEvent(() => query && void refetch());
  useEffect(() => void findAgain(), [busy]);

  if (query === undefined) return null;
  const move = (by: number): void => setSteps((steps + by + matches.length) % (matches.length || 1));
  const close = (): void => {
    search(undefined);
    focusComposer();
  };

  return (
    <div
      role="search"
      className="popover absolute top-2 right-4 z-10 flex h-9 max-w-[calc(100%-32px)] items-center gap-1 pr-1.5 pl-2.5 focus-within:border-accent"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return;
        event.preventDefault();
        close();
      }}
    >
      <Search size={14} className="text-faint" />
      <input
        ref={input}
        aria-label="Find in chat"
        placeholder="Find in chat"
        spellCheck={false}
        value={query}
        onChange={(event) => search(event.target.value)}
        onKeyDown={({ key, shiftKey, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) move(shiftKey ? -1 : 1);
        }}
        className="ml-1 w-40 min-w-0 outline-none"
      />
      <span
        role="status"
        className="min-w-16 px-1 text-right text-xs whitespace-nowrap text-faint tabular-nums"
      >
        {query && data && (current ? `${position + 1} of ${matches.length}` : 'No matches')}
      </span>
      <IconButton
        size="sm"
        icon={ChevronUp}
        label="Earlier match"
        shortcut="Enter"
        disabled={!current}
        onClick={() => move(1)}
      />
      <IconButton
        size="sm"
        icon={ChevronDown}
        label="Later match"
        shortcut="Shift+Enter"
        disabled={!current}
        onClick={() => move(-1)}
      />
      <IconButton size="sm" icon={X} label="Close find" onClick={close} />
    </div>
  );
}
