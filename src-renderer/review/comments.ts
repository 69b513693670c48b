import type { LineComment } from '#shared/contract/chats.ts';
import type { LineShift } from './diff/session.ts';

export type DraftComment = LineComment & { id: string };

/** Where a line has gone after an edit. Shifts come last first, as Monaco reports them. */
export function shiftLine(start: number, shifts: LineShift[]): number {
  return shifts.reduce((line, { first, last, shift }) => {
    if (line > last) return line + shift;
    return line > first ? Math.max(first, Math.min(line, last + shift)) : line;
  }, start);
}

export function finishedComments(comments: DraftComment[]): LineComment[] {
  return comments
    .filter(({ text }) => text.trim())
    .map(({ path, line, code, text }) => ({ path, line, code, text: text.trim() }))
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}
