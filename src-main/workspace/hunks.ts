import type { Hunk } from './align-lines.ts';
import { countLines, pauseIfLong } from './lines.ts';

/** Within both limits, a comparison takes a few milliseconds. */
const INLINE_CHARACTERS = 200_000;
const INLINE_EDITS = 200;
const STRIDE = 4096;

/** The lines that differ. Past the time limit, all from the first difference to the last are one hunk. */
export async function findHunks(before: string, after: string): Promise<Hunk[]> {
  if (before === after) return [];
  await pauseIfLong(before);
  const head = sharedHead(before, after);
  const tail = sharedTail(before.slice(head), after.slice(head));
  const [oldPart, newPart] = [
    before.slice(head, before.length - tail),
    after.slice(head, after.length - tail),
  ];
  await pauseIfLong(before);
  const whole = { before: 0, removed: countLines(oldPart), after: 0, added: countLines(newPart) };
  const hunks = whole.removed * whole.added <= 1 ? undefined : await align(oldPart, newPart);
  const skipped = countLines(before.slice(0, head));
  return (hunks ?? [whole]).map((hunk) => ({
    ...hunk,
    before: hunk.before + skipped,
    after: hunk.after + skipped,
  }));
}

/** The length of the whole lines that both texts start with. */
function sharedHead(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let at = 0;
  while (at + STRIDE <= most && a.slice(at, at + STRIDE) === b.slice(at, at + STRIDE)) at += STRIDE;
  while (at < most && a[at] === b[at]) at++;
  return at === 0 ? 0 : a.lastIndexOf('\n', at - 1) + 1;
}

/** The length of the whole lines that both texts end with. */
function sharedTail(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  const stride = (text: string, back: number): string => text.slice(-back - STRIDE, text.length - back);
  let length = 0;
  while (length + STRIDE <= most && stride(a, length) === stride(b, length)) length += STRIDE;
  while (length < most && a[a.length - length - 1] === b[b.length - length - 1]) length++;
  if ([a, b].every((text) => (text[text.length - length - 1] ?? '\n') === '\n')) return length;
  return a.length - (a.indexOf('\n', a.length - length) + 1 || a.length);
}

async function align(before: string, after: string): Promise<Hunk[] | undefined> {
  if (before.length + after.length <= INLINE_CHARACTERS) {
    const { alignLines } = await import('./align-lines.ts');
    const hunks = alignLines(before, after, { maxEditLength: INLINE_EDITS });
    if (hunks) return hunks;
  }
  const [{ Worker }, { default: workerPath }] = await Promise.all([
    import('node:worker_threads'),
    import('./align-lines.worker.ts?worker-path'),
  ]);
  return new Promise((resolve, reject) => {
    new Worker(workerPath, { workerData: { before, after } }).once('message', resolve).once('error', reject);
  });
}
