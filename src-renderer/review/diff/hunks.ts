/** Lines `start` up to but not including `end`, counted from 1. Empty where the two are equal. */
export interface LineSpan {
  start: number;
  end: number;
}

/** One run of changed lines. The `before` text never changes, so its span identifies the hunk. */
export interface Hunk {
  before: LineSpan;
  after: LineSpan;
}

/** A hunk that the user took out, with the lines that would bring it back. */
export interface DroppedHunk {
  before: LineSpan;
  lines: string[];
}

export function sizeOf({ start, end }: LineSpan): number {
  return end - start;
}

export function keyOf({ before }: { before: LineSpan }): string {
  return `${before.start}-${before.end}`;
}

export function linesIn(lines: string[], { start, end }: LineSpan): string[] {
  return lines.slice(start - 1, end - 1);
}

export function countLines(hunks: Hunk[]): { added: number; removed: number } {
  return {
    added: hunks.reduce((sum, { after }) => sum + sizeOf(after), 0),
    removed: hunks.reduce((sum, { before }) => sum + sizeOf(before), 0),
  };
}

/** Whether `hunks` are all that differs. A diff from the worker may be of a text that has since changed. */
export function describes(hunks: Hunk[], before: string[], after: string[]): boolean {
  const endOf = (lines: string[]): LineSpan => ({ start: lines.length + 1, end: lines.length + 1 });
  let [left, right] = [1, 1];
  for (const hunk of [...hunks, { before: endOf(before), after: endOf(after) }]) {
    const gap = hunk.before.start - left;
    if (gap < 0 || gap !== hunk.after.start - right) return false;
    for (; left < hunk.before.start; left++, right++) if (before[left - 1] !== after[right - 1]) return false;
    [left, right] = [hunk.before.end, hunk.after.end];
  }
  return true;
}

/** Where the lines `span` of the old text lie in the new one. Undefined when a hunk touches them. */
export function locate(hunks: Hunk[], span: LineSpan): LineSpan | undefined {
  const last = hunks.findLast(({ before }) => before.start <= span.end);
  if (!last) return span;
  if (last.before.end >= span.start) return undefined;
  const shift = last.after.end - last.before.end;
  return { start: span.start + shift, end: span.end + shift };
}

/** The hunks once the lines of `changed.before` have become `size` lines, without waiting for a new diff. */
export function withHunk(hunks: Hunk[], changed: Hunk, size: number, differs: boolean): Hunk[] {
  const shift = size - sizeOf(changed.after);
  const { start } = changed.after;
  return [
    ...hunks.filter(({ before }) => before.start < changed.before.start),
    ...(differs ? [{ before: changed.before, after: { start, end: start + size } }] : []),
    ...hunks
      .filter(({ before }) => before.start > changed.before.start)
      .map(({ before, after }) => ({
        before,
        after: { start: after.start + shift, end: after.end + shift },
      })),
  ];
}
