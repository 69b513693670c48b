import { useEffect } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { EngineEvent } from '#shared/contract/index.ts';
import { applyChange, type ChatView } from '#shared/views/chat-view.ts';
import { call } from './bridge.ts';

type ChatEvent = Extract<EngineEvent, { type: 'chat' }>;

interface Watch {
  holders: number;
  /** Set while a snapshot is on its way: the changes that overtook it. */
  early?: ChatEvent[];
  opened?: Promise<ChatView>;
}

const watches = new Map<string, Watch>();
const useViews = create<Record<string, ChatView | Error | undefined>>(() => ({}));

export function viewOf(chat: string): ChatView | undefined {
  const view = useViews.getState()[chat];
  return view instanceof Error ? undefined : view;
}

/** Part of a chat's live view, compared shallowly. Undefined until the chat has loaded. */
export function useChat<Part>(chat: string, select: (view: ChatView) => Part): Part | undefined {
  useEffect(() => holdChat(chat).release, [chat]);
  return useViews(
    useShallow(({ [chat]: view }) => (!view || view instanceof Error ? undefined : select(view))),
  );
}

export function useChatError(chat: string): Error | undefined {
  return useViews(({ [chat]: view }) => (view instanceof Error ? view : undefined));
}

/** Keeps a chat's view up to date until `release`. */
export function holdChat(chat: string): { opened: Promise<ChatView>; release: () => void } {
  const watch = watches.get(chat) ?? { holders: 0 };
  watches.set(chat, watch);
  watch.holders++;
  const release = (): void => {
    watch.holders--;
    // Waiting a moment lets the view pass from one component to the next without being opened again.
    setTimeout(() => {
      if (watch.holders > 0 || watches.get(chat) !== watch) return;
      watches.delete(chat);
      useViews.setState(({ [chat]: _closed, ...rest }) => rest, true);
      call('chat.close', { chat }).catch(() => {});
    }, 1000);
  };
  return { opened: watch.opened ?? open(chat, watch), release };
}

function open(chat: string, watch: Watch): Promise<ChatView> {
  const early: ChatEvent[] = (watch.early = []);
  const settle = (outcome: ChatView | Error): void => {
    if (watches.get(chat) !== watch || watch.early !== early) return;
    watch.early = undefined;
    if (outcome instanceof Error) watch.opened = undefined;
    useViews.setState({ [chat]: outcome });
    applyChatEvents(early);
  };
  watch.opened = call('chat.open', { chat });
  watch.opened.then(settle, settle);
  return watch.opened;
}

export function reopenChats(): void {
  for (const [chat, watch] of watches) void open(chat, watch);
}

/** A gap in the numbers means that changes were lost, and a fresh count that the engine loaded the chat again. */
function isOutOfStep(view: ChatView, { sequence }: ChatEvent): boolean {
  return sequence > view.sequence + 1 || (sequence === 1 && view.sequence > 0);
}

/** Applies a batch of changes as one update. */
export function applyChatEvents(events: ChatEvent[]): void {
  const changed: Record<string, ChatView> = {};
  for (const event of events) {
    const watch = watches.get(event.chat);
    const view = changed[event.chat] ?? viewOf(event.chat);
    if (watch?.early) watch.early.push(event);
    else if (!watch || !view) continue;
    else if (isOutOfStep(view, event)) void open(event.chat, watch);
    else if (event.sequence > view.sequence)
      changed[event.chat] = applyChange(view, event.change, event.sequence);
  }
  if (Object.keys(changed).length > 0) useViews.setState(changed);
}

/** Loads the page before the oldest record in view, or everything back to the record `through`. */
export async function loadOlder(chat: string, through?: string): Promise<void> {
  const before = viewOf(chat)?.records[0]?.id;
  if (!before) return;
  const page = await call('chat.page', { chat, before, through });
  const view = viewOf(chat);
  if (!view) return;
  if (view.records[0]?.id === before) {
    useViews.setState({
      [chat]: { ...view, records: [...page.records, ...view.records], hasOlder: page.hasOlder },
    });
  } else if (through && view.hasOlder && !view.records.some(({ id }) => id === through)) {
    await loadOlder(chat, through);
  }
}
