import { create } from 'zustand';
import type { ChangeRange, RestoreTarget } from '#shared/contract/changes.ts';
import { perform, showPane } from '../app/window-store.ts';
import { call } from '../engine/index.ts';
import type { DraftComment } from '../review/comments.ts';
import { toastError } from '../ui/index.ts';

interface ChangesState {
  range: ChangeRange;
  /** Says what a range that the timeline chose covers. */
  rangeLabel?: string;
  selected?: string;
  comments: DraftComment[];
}

const INITIAL: ChangesState = { range: { kind: 'chat' }, comments: [] };

/** By chat, outside the pane, so that comments outlast a look at something else. */
const useStates = create<Record<string, ChangesState>>(() => ({}));

export function useChangesState(chat: string): ChangesState {
  return useStates((states) => states[chat] ?? INITIAL);
}

export function updateChanges(chat: string, patch: (state: ChangesState) => Partial<ChangesState>): void {
  useStates.setState(({ [chat]: state = INITIAL }) => ({ [chat]: { ...state, ...patch(state) } }));
}

export function showChanges(chat: string, range: ChangeRange, rangeLabel: string): void {
  updateChanges(chat, () => ({ range, rangeLabel }));
  showPane('changes');
}

export function previewRestore(chat: string, target: RestoreTarget): void {
  call('restore.plan', { chat, target }).then(
    ({ plan }) => perform({ type: 'preview-restore', plan }),
    toastError,
  );
}
