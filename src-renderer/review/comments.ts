import type { LineComment } from '#shared/contract/chats.ts';
import type { LineShift } from './diff/session.ts';

export type DraftComment = LineComment & { id: string };

/** Keeps each comment on its line as the text is edited. Shifts come last first, as Monaco reports them. */
export function shiftComments(comments: DraftComment[], shifts: LineShift[]): DraftComment[] {
  return comments.map((comment) => ({
    ...comment,
    line: shifts.reduce(
      (line, { first, last, shift }) =>
        line > last ? line + shift : line > first ? Math.max(first, Math.min(line, last + shift)) : line,
      comment.line,
    ),
  }));
}

export function finishedComments(comments: DraftComment[]): LineComment[] {
  return comments
    .filter(({ text }) => text.trim())
    .map(({ path, line, code, text }) => ({ path, line, code, text: text.trim() }))
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}
