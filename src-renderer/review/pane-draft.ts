import { useEffect } from 'react';
import { create } from 'zustand';
import type { DraftedPane } from '#shared/contract/composer.ts';
import { call, fire } from '../engine/index.ts';
import { toastError } from '../ui/index.ts';

const SAVE_DELAY_MS = 300;

interface PaneDraft<State> {
  /** Undefined until what was saved has loaded. */
  useDraft: (chat: string) => State | undefined;
  update: (chat: string, change: (state: State) => State) => void;
}

/** Unsent work in a pane, by chat. The engine keeps it, so it outlasts the pane, the window and a restart. */
export function paneDraft<State>(pane: DraftedPane, empty: State): PaneDraft<State> {
  const useStates = create<Record<string, State | undefined>>(() => ({}));
  const timers = new Map<string, number>();

  const load = async (chat: string): Promise<void> => {
    if (useStates.getState()[chat]) return;
    const saved = await call('composer.paneDraft', { chat, pane }).catch(toastError);
    useStates.setState((states) => ({
      [chat]: states[chat] ?? (saved ? (JSON.parse(saved) as State) : empty),
    }));
  };
  const save = (chat: string): void => {
    clearTimeout(timers.get(chat));
    timers.delete(chat);
    const state = useStates.getState()[chat];
    fire('composer.savePaneDraft', { chat, pane, json: state === empty ? null : JSON.stringify(state) });
  };
  addEventListener('pagehide', () => [...timers.keys()].forEach(save));

  const update: PaneDraft<State>['update'] = (chat, change) => {
    const state = useStates.getState()[chat];
    if (!state) return void load(chat).then(() => update(chat, change));
    useStates.setState({ [chat]: change(state) });
    if (!timers.has(chat))
      timers.set(
        chat,
        window.setTimeout(() => save(chat), SAVE_DELAY_MS),
      );
  };

  return {
    update,
    useDraft(chat) {
      useEffect(() => void load(chat), [chat]);
      return useStates((states) => states[chat]);
    },
  };
}
