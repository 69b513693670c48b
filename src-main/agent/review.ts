import type { ProposedFile } from '#shared/approvals.ts';
import type { Answer, LineComment } from '#shared/contract/chats.ts';
import type { Chat } from '../chats/chat.ts';
import { describeEdit, mergeThreeWay } from '../workspace/diff.ts';
import { readWhole } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';
import { rewriteText } from '../workspace/text.ts';
import { sameContent, type FileChange } from './draft.ts';

export interface ReviewedFile extends FileChange {
  warning?: string;
  conflict?: boolean;
}

export interface Review {
  /** Exactly what the user agreed to write. Empty when they rejected it all. */
  accepted: FileChange[];
  reasons: string[];
  comments: LineComment[];
}

/** Asks until what the user approved still fits the disk. */
export async function reviewFiles(
  chat: Chat,
  proposed: ReviewedFile[],
  signal: AbortSignal,
): Promise<Review> {
  const review: Review = { accepted: [], reasons: [], comments: [] };
  let files = (await mergeWithDisk(proposed)) ?? proposed;
  while (files.length > 0) {
    const shown = await Promise.all(files.map((file) => show(chat, file)));
    const answer = await chat.ask({ kind: 'review', files: shown }, signal);
    if (answer.reason) review.reasons.push(answer.reason);
    review.comments.push(...(answer.comments ?? []));
    if (!answer.approved) break;

    const accepted = await applyAnswer(chat, files, answer);
    const merged = await mergeWithDisk(accepted);
    if (!merged) return { ...review, accepted };
    files = merged;
  }
  return review;
}

/** Refuses a hand edit that its file's encoding cannot hold, while the review is still open to mend it. */
export async function checkAnswer({ live, engine }: Chat, id: string, answer: Answer): Promise<void> {
  const approval = live.approvals.find((waiting) => waiting.id === id);
  if (approval?.kind !== 'review' || !answer.approved) return;
  for (const { path, text } of answer.files ?? []) {
    const file = approval.files.find((proposed) => proposed.path === path);
    const original = file?.before ?? file?.after;
    if (original && text !== null) await rewriteText(await engine.blobs.get(original), text);
  }
}

async function show(
  { engine, project }: Chat,
  { path, before, after, warning, conflict }: ReviewedFile,
): Promise<ProposedFile> {
  const shownPath = displayPath(project.root, path);
  const { added, removed } = await describeEdit(shownPath, before, after);
  return {
    path: shownPath,
    before: before && (await engine.blobs.put(before)),
    after: after && (await engine.blobs.put(after)),
    added,
    removed,
    warning,
    conflict,
  };
}

async function applyAnswer({ project }: Chat, files: FileChange[], answer: Answer): Promise<FileChange[]> {
  const decisions = new Map(answer.files?.map(({ path, text }) => [path, text]));
  const accepted: FileChange[] = [];
  for (const { path, before, after, mode } of files) {
    const text = decisions.get(displayPath(project.root, path));
    if (text === null) continue;
    const chosen = text === undefined ? after : await rewriteText(before ?? after, text);
    if (!sameContent(before, chosen)) accepted.push({ path, before, after: chosen, mode });
  }
  return accepted;
}

/** Moves the proposal onto what the disk holds now. Gives nothing when no file has changed there. */
async function mergeWithDisk(files: ReviewedFile[]): Promise<ReviewedFile[] | undefined> {
  const merged: ReviewedFile[] = [];
  let moved = false;
  for (const file of files) {
    const current = await readWhole(file.path);
    if (sameContent(current, file.before)) {
      merged.push(file);
      continue;
    }
    moved = true;
    const { clean, content } = await mergeThreeWay(file.before, current, file.after);
    const warning = clean
      ? 'This file changed on disk during the review. The proposal now builds on that change.'
      : 'This file changed on disk during the review, in the same lines. Resolve the marked conflicts before you approve.';
    merged.push({ ...file, before: current, after: content, warning, conflict: !clean });
  }
  return moved ? merged : undefined;
}
