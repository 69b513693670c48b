import type { ChangeRange, RestoreTarget } from '#shared/contract/changes.ts';
import { call } from '../engine/index.ts';
import type { DraftComment } from '../review/comments.ts';
import { paneDraft } from '../review/pane-draft.ts';
import { toastError } from '../ui/index.ts';
import { perform, showPane } from '../window/window-store.ts';

interface ChangesState {
  range: ChangeRange;
  /** Says what a range that the timeline chose covers. */
  rangeLabel?: string;
  selected?: string;
  comments: DraftComment[];
}

const INITIAL: ChangesState = { range: { kind: 'chat' }, comments: [] };

const drafts = paneDraft('changes', INITIAL);

export function useChangesState(chat: string): ChangesState {
  return drafts.useDraft(chat) ?? INITIAL;
}

export function updateChanges(chat: string, patch: (state: ChangesState) => Partial<ChangesState>): void {
  drafts.update(chat, (state) => ({ ...state, ...patch(state) }));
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
