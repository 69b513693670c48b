import type { ProposedFile } from '#shared/approvals.ts';
import type { Answer } from '#shared/contract/chats.ts';
import { finishedComments, type DraftComment } from './comments.ts';
import { hasMarkers } from './conflicts.ts';
import type { DroppedHunk } from './diff/hunks.ts';
import { paneDraft } from './pane-draft.ts';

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

/** Names a review by what it proposes, since its approval gets a new id after a restart. */
export interface DraftKey {
  chat: string;
  proposal: string;
}

const NONE = { proposal: '', review: EMPTY };
const drafts = paneDraft('review', NONE);

export function draftKeyOf(chat: string, files: ProposedFile[]): DraftKey {
  return { chat, proposal: files.flatMap(({ path, before, after }) => [path, before, after]).join() };
}

export function useReviewDraft({ chat, proposal }: DraftKey): ReviewDraft | undefined {
  const draft = drafts.useDraft(chat);
  return draft && (draft.proposal === proposal ? draft.review : EMPTY);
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

export function updateReview(
  { chat, proposal }: DraftKey,
  patch: (review: ReviewDraft) => Partial<ReviewDraft>,
): void {
  drafts.update(chat, (draft) => {
    const review = draft.proposal === proposal ? draft.review : EMPTY;
    return { proposal, review: { ...review, ...patch(review) } };
  });
}

export function updateFile(
  key: DraftKey,
  file: ProposedFile,
  patch: (draft: FileDraft) => Partial<FileDraft>,
): void {
  updateReview(key, (review) => {
    const draft = draftOf(review, file);
    return { files: { ...review.files, [slotOf(file)]: { ...draft, ...patch(draft) } } };
  });
}

export function forgetReview({ chat, proposal }: DraftKey): void {
  drafts.update(chat, (draft) => (draft.proposal === proposal ? NONE : draft));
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
