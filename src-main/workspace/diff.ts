import type { AppliedEdit } from '#shared/records/index.ts';
import type { Hunk } from './align-lines.ts';
import { findHunks } from './hunks.ts';
import { countLines, lineReader, pauseIfLong, splitLines } from './lines.ts';
import { decodeText } from './text.ts';

export { mergeThreeWay } from './merge.ts';

const CONTEXT = 3;
const TRANSCRIPT_PATCH = 12_000;

export async function describeEdit(
  path: string,
  before: Buffer | null,
  after: Buffer | null,
): Promise<AppliedEdit> {
  const { patch, hunks } = await compare(path, before, after, TRANSCRIPT_PATCH);
  return {
    path,
    kind: before === null ? 'created' : after === null ? 'deleted' : 'modified',
    added: hunks.reduce((sum, hunk) => sum + hunk.added, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.removed, 0),
    patch: patch.length > TRANSCRIPT_PATCH ? `${patch.slice(0, TRANSCRIPT_PATCH)}\n… cut short\n` : patch,
  };
}

/** Empty when nothing differs. Line endings count as content, so a change to them shows. */
export async function unifiedDiff(
  path: string,
  before: Buffer | null,
  after: Buffer | null,
): Promise<string> {
  return (await compare(path, before, after, Infinity)).patch;
}

/** Stops writing the patch soon after it is `limit` characters long. */
async function compare(
  path: string,
  before: Buffer | null,
  after: Buffer | null,
  limit: number,
): Promise<{ patch: string; hunks: Hunk[] }> {
  if (before === after || (before && after?.equals(before))) return { patch: '', hunks: [] };
  const [oldName, newName] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
  const oldText = before ? await decodeText(before) : '';
  const newText = after ? await decodeText(after) : '';
  if (oldText === null || newText === null)
    return { patch: `Binary files ${oldName} and ${newName} differ\n`, hunks: [] };
  if (before && after && oldText === newText)
    return { patch: `Files ${oldName} and ${newName} differ only in their encoding\n`, hunks: [] };

  const hunks = await findHunks(oldText, newText);
  await pauseIfLong(oldText);
  const [oldLines, newLines] = [lineReader(oldText), lineReader(newText)];
  const oldCount = countLines(oldText);
  const marked = (mark: string, text: string): string =>
    splitLines(text.slice(0, limit))
      .map((line) => (line.endsWith('\n') ? mark + line : `${mark}${line}\n\\ No newline at end of file\n`))
      .join('');

  let patch = `--- ${oldName}\n+++ ${newName}\n`;
  for (const group of groupHunks(hunks)) {
    if (patch.length > limit) break;
    const [first] = group;
    const lead = Math.min(CONTEXT, first.before);
    let [at, growth, body] = [first.before - lead, 0, ''];
    for (const { before: start, removed, after: newStart, added } of group) {
      if (body.length <= limit) {
        body += marked(' ', oldLines(at, start)) + marked('-', oldLines(start, start + removed));
        body += marked('+', newLines(newStart, newStart + added));
      }
      at = start + removed;
      growth += added - removed;
    }
    const end = Math.min(oldCount, at + CONTEXT);
    const length = end - (first.before - lead);
    patch += `@@ -${range(first.before - lead, length)} +${range(first.after - lead, length + growth)} @@\n`;
    patch += body + marked(' ', oldLines(at, end));
  }
  return { patch, hunks };
}

/** Hunks whose context would touch share a header. */
function groupHunks(hunks: Hunk[]): [Hunk, ...Hunk[]][] {
  const groups: [Hunk, ...Hunk[]][] = [];
  let end = -Infinity;
  for (const hunk of hunks) {
    if (hunk.before - end > 2 * CONTEXT) groups.push([hunk]);
    else groups.at(-1)?.push(hunk);
    end = hunk.before + hunk.removed;
  }
  return groups;
}

function range(start: number, length: number): string {
  return `${length === 0 ? start : start + 1},${length}`;
}
