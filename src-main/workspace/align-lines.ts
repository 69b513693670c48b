import { diffArrays } from 'diff/lib/diff/array.js';
import { splitLines } from './lines.ts';

/** `removed` lines at line `before` of the old text became `added` lines at line `after` of the new. From 0. */
export interface Hunk {
  before: number;
  removed: number;
  after: number;
  added: number;
}

type AlignLimit = { maxEditLength: number } | { timeout: number };

/** Undefined when `limit` is reached. */
export function alignLines(before: string, after: string, limit: AlignLimit): Hunk[] | undefined {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  // A line that only one side has cannot match. Without those lines, even a full rewrite is quick.
  const [oldSet, newSet] = [new Set(oldLines), new Set(newLines)];
  const oldShared = [...oldLines.keys()].filter((index) => newSet.has(oldLines[index] ?? ''));
  const newShared = [...newLines.keys()].filter((index) => oldSet.has(newLines[index] ?? ''));
  const runs = diffArrays(
    oldShared.map((index) => oldLines[index]),
    newShared.map((index) => newLines[index]),
    limit as { timeout: number },
  );
  if (!runs) return undefined;

  const pairs: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const run of runs) {
    if (run.added) newAt += run.count;
    else if (run.removed) oldAt += run.count;
    else for (let n = 0; n < run.count; n++) pairs.push([oldShared[oldAt++] ?? 0, newShared[newAt++] ?? 0]);
  }
  pairs.push([oldLines.length, newLines.length]);

  const hunks: Hunk[] = [];
  [oldAt, newAt] = [0, 0];
  for (const [oldLine, newLine] of pairs) {
    if (oldLine > oldAt || newLine > newAt)
      hunks.push({ before: oldAt, removed: oldLine - oldAt, after: newAt, added: newLine - newAt });
    [oldAt, newAt] = [oldLine + 1, newLine + 1];
  }
  return hunks;
}
