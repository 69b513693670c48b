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

const STORAGE_KEY = 'v1:reviews';
const MOST_STORED = 5;
const STORE_AFTER_MS = 500;

/** Outside the pane and in storage, so that a review can be left and taken up again. Oldest first. */
const useDrafts = create(
  () => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') as Record<string, ReviewDraft>,
);

function store(): void {
  const recent = Object.entries(useDrafts.getState()).slice(-MOST_STORED);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(Object.fromEntries(recent)));
  } catch {
    // Too large to store. An older draft must not come back in its place.
    localStorage.removeItem(STORAGE_KEY);
  }
}

let storing: number | undefined;
useDrafts.subscribe(() => {
  clearTimeout(storing);
  storing = window.setTimeout(store, STORE_AFTER_MS);
  addEventListener('pagehide', store);
});

/** Names a review by what it proposes, since its approval gets a new id after a restart. */
export function draftKeyOf(chat: string, files: ProposedFile[]): string {
  return [chat, ...files.flatMap(({ path, before, after }) => [path, before, after])].join();
}

export function useReviewDraft(key: string): ReviewDraft {
  return useDrafts((drafts) => drafts[key] ?? EMPTY);
}

/** A file may be called "constructor". */
function slotOf({ path }: ProposedFile): string {
  return `/${path}`;
}

export function draftOf(review: ReviewDraft, file: ProposedFile): FileDraft {
  return review.files[slotOf(file)] ?? UNTOUCHED;
}

export function isDropped({ verdict, edited }: FileDraft): boolean {
  return verdict === 'dropped' || edited?.asBefore === true;
}

export function isUnresolved({ conflict }: ProposedFile, { edited }: FileDraft): boolean {
  return conflict === true && (!edited || hasMarkers(edited.text));
}

export function updateReview(key: string, patch: (review: ReviewDraft) => Partial<ReviewDraft>): void {
  useDrafts.setState(
    ({ [key]: review = EMPTY, ...others }) => ({ ...others, [key]: { ...review, ...patch(review) } }),
    true,
  );
}

export function updateFile(
  key: string,
  file: ProposedFile,
  patch: (draft: FileDraft) => Partial<FileDraft>,
): void {
  updateReview(key, (review) => {
    const draft = draftOf(review, file);
    return { files: { ...review.files, [slotOf(file)]: { ...draft, ...patch(draft) } } };
  });
}

export function forgetReview(key: string): void {
  useDrafts.setState(({ [key]: _answered, ...others }) => others, true);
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
