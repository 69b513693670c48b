import { create } from 'zustand';
import type { ProposedFile } from '#shared/approvals.ts';
import type { Answer } from '#shared/contract/chats.ts';
import { finishedComments, type DraftComment } from './comments.ts';
import { hasMarkers } from './conflicts.ts';
import type { DroppedHunk } from './diff/hunks.ts';

/** What the user has made of one proposed file so far. */
export interface FileDraft {
  verdict?: 'kept' | 'dropped';
  /** The text to write, once it differs from the proposal. `asBefore` when no change is left in it. */
  edited?: { text: string; asBefore: boolean };
  counts?: { added: number; removed: number };
  /** The keys of the hunks that were marked as kept. */
  kept: string[];
  dropped: DroppedHunk[];
  comments: DraftComment[];
}

export interface ReviewDraft {
  selected?: string;
  note: string;
  files: Record<string, FileDraft>;
}

const UNTOUCHED: FileDraft = { kept: [], dropped: [], comments: [] };
const EMPTY: ReviewDraft = { note: '', files: {} };

/** By chat, outside the pane, so that a review can be left and taken up again. */
const useDrafts = create<Record<string, ReviewDraft>>(() => ({}));

/** Work on a file holds for as long as the same contents are proposed, and never for others. */
export function versionOf({ path, before, after }: ProposedFile): string {
  return `${before}:${after}:${path}`;
}

export function useReviewDraft(chat: string): ReviewDraft {
  return useDrafts((drafts) => drafts[chat] ?? EMPTY);
}

export function draftOf(review: ReviewDraft, file: ProposedFile): FileDraft {
  return review.files[versionOf(file)] ?? UNTOUCHED;
}

export function isDropped({ verdict, edited }: FileDraft): boolean {
  return verdict === 'dropped' || edited?.asBefore === true;
}

export function isUnresolved({ conflict }: ProposedFile, { edited }: FileDraft): boolean {
  return conflict === true && (!edited || hasMarkers(edited.text));
}

export function updateReview(chat: string, patch: (review: ReviewDraft) => Partial<ReviewDraft>): void {
  useDrafts.setState(({ [chat]: review = EMPTY }) => ({ [chat]: { ...review, ...patch(review) } }));
}

export function updateFile(
  chat: string,
  file: ProposedFile,
  patch: (draft: FileDraft) => Partial<FileDraft>,
): void {
  updateReview(chat, (review) => {
    const draft = draftOf(review, file);
    return { files: { ...review.files, [versionOf(file)]: { ...draft, ...patch(draft) } } };
  });
}

export function forgetReview(chat: string): void {
  useDrafts.setState({ [chat]: EMPTY });
}

export function answerOf(review: ReviewDraft, files: ProposedFile[], approved: boolean): Answer {
  const changed = files.flatMap((file): NonNullable<Answer['files']> => {
    const draft = draftOf(review, file);
    if (isDropped(draft)) return [{ path: file.path, text: null }];
    return draft.edited ? [{ path: file.path, text: draft.edited.text }] : [];
  });
  return {
    approved,
    reason: review.note.trim() || undefined,
    files: approved ? changed : undefined,
    comments: finishedComments(files.flatMap((file) => draftOf(review, file).comments)),
  };
}
