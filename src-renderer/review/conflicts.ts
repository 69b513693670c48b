import type { LineSpan } from './diff/hunks.ts';

/** A place where a merge could not choose. `span` includes its three marker lines. */
export interface Conflict {
  span: LineSpan;
  current: string[];
  incoming: string[];
}

const OPENS = '<<<<<<< current';
const CLOSES = '>>>>>>> incoming';

export function findConflicts(lines: string[]): Conflict[] {
  const conflicts: Conflict[] = [];
  for (let start = lines.indexOf(OPENS); start >= 0; start = lines.indexOf(OPENS, start + 1)) {
    const middle = lines.indexOf('=======', start);
    const end = lines.indexOf(CLOSES, middle);
    if (middle < 0 || end < 0) break;
    conflicts.push({
      span: { start: start + 1, end: end + 2 },
      current: lines.slice(start + 1, middle),
      incoming: lines.slice(middle + 1, end),
    });
    start = end;
  }
  return conflicts;
}

/** True also for half a conflict, left by an edit that is not finished. */
export function hasMarkers(text: string): boolean {
  return text.split(/\r?\n/).some((line) => line === OPENS || line === CLOSES);
}
