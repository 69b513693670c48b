import type { ChangedFile, ChangeKind, FileTexts } from '#shared/contract/changes.ts';
import type { Engine } from '../core/engine.ts';
import { perOwner } from '../core/owner.ts';
import { pacer } from '../core/pace.ts';
import type { Project } from '../core/project.ts';
import {
  isLink,
  isRegular,
  same,
  UNKEPT,
  type Transition,
  type Version,
} from '../workspace/checkpoints/version.ts';
import { describeEdit } from '../workspace/diff.ts';
import { displayPath } from '../workspace/paths.ts';
import { decodeText } from '../workspace/text.ts';

const COUNTS_CACHED = 20_000;

interface Counts {
  added: number;
  removed: number;
  binary: boolean;
}

/** The list is asked for after every step, and most of its files have not changed since the last time. */
const countsOf = perOwner((_engine: Engine) => new Map<string, Counts>());

export function kindOf({ before, after }: Transition): ChangeKind {
  return before === null ? 'created' : after === null ? 'deleted' : 'modified';
}

/** One entry for each of `changes`, in the same order. */
export async function describeFiles(
  { engine, root }: Project,
  changes: Transition[],
): Promise<ChangedFile[]> {
  const deleted = new Map(
    changes.filter(({ after }) => !after).map(({ path, before }) => [before?.hash, path]),
  );
  const files: ChangedFile[] = [];
  const pause = pacer();
  for (const change of changes) {
    await pause();
    const { added, removed, binary } = await count(engine, change);
    const source = !change.before && change.after?.hash !== UNKEPT.hash && deleted.get(change.after?.hash);
    const notes = [binary && 'binary', noteOn(change), source && `renamed from ${displayPath(root, source)}`];
    const note = notes.filter(Boolean).join(', ') || undefined;
    files.push({ path: displayPath(root, change.path), kind: kindOf(change), added, removed, note });
  }
  return files;
}

export async function textsOf({ before, after }: Transition): Promise<FileTexts> {
  const [old, now] = [
    before && (await decodeText(await before.load())),
    after && (await decodeText(await after.load())),
  ];
  const binary = (before !== null && old === null) || (after !== null && now === null);
  return binary ? { before: before && '', after: after && '', binary } : { before: old, after: now, binary };
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}

async function count(engine: Engine, { path, before, after }: Transition): Promise<Counts> {
  const cache = countsOf(engine);
  const key = `${before?.hash}:${after?.hash}`;
  let counts = cache.get(key);
  if (!counts) {
    const edit = await describeEdit(path, before && (await before.load()), after && (await after.load()));
    counts = { added: edit.added, removed: edit.removed, binary: edit.patch.startsWith('Binary') };
    if (cache.size >= COUNTS_CACHED) cache.clear();
    cache.set(key, counts);
  }
  return counts;
}

function noteOn({ before, after }: Transition): string | undefined {
  if (same(after, UNKEPT) || same(before, UNKEPT)) return 'too large to keep';
  if ([before, after].some((version) => version && isLink(version))) return 'link';
  if (!isRegular(before) || !isRegular(after) || before.mode === after.mode) return undefined;
  const octal = ({ mode }: Version): string => (mode & 0o7777).toString(8);
  return `mode ${octal(before)} → ${octal(after)}`;
}
