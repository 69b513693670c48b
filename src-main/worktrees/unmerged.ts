import { mkdir, mkdtemp, open, rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { recoverChat } from '../changes/checkpoints.ts';
import { foldersAbove } from '../changes/folders.ts';
import { inEffect, stepsOf } from '../changes/history.ts';
import type { Chat } from '../chats/chat.ts';
import { pacer } from '../core/pace.ts';
import { readStepFile, writeStepFile } from '../workspace/checkpoints/step-file.ts';
import {
  currentVersion,
  isRegular,
  same,
  type Transition,
  type Version,
} from '../workspace/checkpoints/version.ts';
import { gitIn, inCheckout, type Worktree } from './worktree.ts';

/** By the path in the user's working tree. */
type Versions = Map<string, Version | null>;

interface Unmerged {
  /** From what was last merged, or else from the last shared commit, to the worktree now. Paths are the user's. */
  changes: Transition[];
  /** Repositories made inside the worktree, which git does not look into. */
  nested: string[];
}

/** Covers commits, uncommitted edits and new files alike. */
export async function unmergedWork(chat: Chat, worktree: Worktree): Promise<Unmerged> {
  await recoverChat(chat);
  const [committed, untracked, ignored, merged] = await Promise.all([
    committedVersions(chat, worktree),
    list(chat, worktree, 'ls-files', '-z', '--others', '--exclude-standard'),
    ignoredVersions(chat, worktree),
    mergedVersions(chat, worktree),
  ]);
  const created = untracked
    .filter((name) => !name.endsWith('/'))
    .map((name) => join(worktree.repository, name));
  const originals = new Map([...created.map((path) => [path, null] as const), ...ignored, ...committed]);

  const changes: Transition[] = [];
  const pause = pacer();
  for (const path of new Set([...originals.keys(), ...merged.keys()])) {
    await pause();
    const current = await currentVersion(path);
    const after = withPermissionsOf(current, await currentVersion(inCheckout(worktree, path)));
    const original = originals.has(path) ? originals.get(path) : after;
    // The user may have thrown a merge away with git.
    const isMerged = merged.has(path) && !same(current, withPermissionsOf(current, original ?? null));
    const before = withPermissionsOf(current, (isMerged ? merged.get(path) : original) ?? null);
    if (!same(before, after) && !same(current, after)) changes.push({ path, before, after });
  }
  return { changes, nested: untracked.filter((name) => name.endsWith('/')) };
}

/** Git keeps only whether a file is executable. The rest of a checkout's mode is an accident of the umask. */
function withPermissionsOf(model: Version | null, version: Version | null): Version | null {
  if (!isRegular(model) || !isRegular(version)) return version;
  const isExecutable = version.mode & 0o100;
  if (isExecutable === (model.mode & 0o100)) return { ...version, mode: model.mode };
  return { ...version, mode: isExecutable ? model.mode | ((model.mode & 0o444) >> 2) : model.mode & ~0o111 };
}

async function list({ engine }: Chat, { checkout }: Worktree, ...args: string[]): Promise<string[]> {
  return (await gitIn(engine, checkout, args)).split('\0').filter(Boolean);
}

/** What was merged is the base of the next merge, for as long as that merge is not undone. */
export async function rememberMerge(
  { folder, repository }: Worktree,
  id: string,
  merged: Transition[],
): Promise<void> {
  await mkdir(join(folder, 'merges'), { recursive: true });
  const file = await open(join(folder, 'merges', id), 'w', 0o600);
  const changes = merged.map((change) => ({ ...change, before: null }));
  const step = { id, changes, madeFolders: [], removedFolders: [], caveats: [] };
  await writeStepFile(file, repository, step).finally(() => file.close());
}

async function mergedVersions(chat: Chat, { folder, repository }: Worktree): Promise<Versions> {
  const versions: Versions = new Map();
  for (const { step } of inEffect(chat).filter(({ kind }) => kind === 'merge')) {
    const merge = await readStepFile(join(folder, 'merges', step), repository);
    for (const { path, after } of merge?.changes ?? []) versions.set(path, after);
  }
  return versions;
}

/** Ignored files that the model edited are its work too. Each as it was before the first edit. */
async function ignoredVersions(chat: Chat, worktree: Worktree): Promise<Versions> {
  const { checkout, repository } = worktree;
  const versions: Versions = new Map();
  const names = await list(
    chat,
    worktree,
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  );
  const ignored = new Set(names.map((name) => resolve(checkout, name)));
  const edits = ignored.size > 0 ? inEffect(chat).filter(({ kind }) => kind === 'edit') : [];
  for (const edit of edits.reverse()) {
    const [step] = (await stepsOf(chat, edit)) ?? [];
    for (const { path, before } of step?.changes ?? []) {
      if ([path, ...foldersAbove([path])].some((one) => ignored.has(one)))
        versions.set(join(repository, relative(checkout, path)), before);
    }
  }
  return versions;
}

/**
 * Each file that differs from the shared commit, as it was there. Checked out, not read from their objects, so
 * that line endings and modes are as in a working tree.
 */
async function committedVersions(chat: Chat, worktree: Worktree): Promise<Versions> {
  const { folder, checkout, repository } = worktree;
  const base = await sharedCommit(chat, worktree);
  const differing = await list(chat, worktree, 'diff', '--name-status', '--no-renames', '-z', base, '--');
  const names = differing.filter((_, index) => index % 2 === 1);
  const versions: Versions = new Map(names.map((name) => [join(repository, name), null]));
  const existing = names.filter((_, index) => differing[index * 2] !== 'A');
  if (existing.length === 0) return versions;

  const scratch = await mkdtemp(join(folder, 'base-'));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const files = join(scratch, 'files');
    await gitIn(chat.engine, checkout, ['read-tree', base], { env });
    const args = ['checkout-index', `--prefix=${files}/`, '--stdin', '-z'];
    await gitIn(chat.engine, checkout, args, { env, input: existing.join('\0') });
    const pause = pacer();
    for (const name of existing) {
      await pause();
      versions.set(join(repository, name), await currentVersion(join(files, name)));
    }
    return versions;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Later than the worktree's first commit once either side has merged, or rebased onto, the other. */
async function sharedCommit({ engine }: Chat, { checkout, repository, base }: Worktree): Promise<string> {
  try {
    const head = (await gitIn(engine, repository, ['rev-parse', 'HEAD'])).trim();
    if (head === base) return base;
    const shared = (await gitIn(engine, checkout, ['merge-base', 'HEAD', head])).trim();
    await gitIn(engine, checkout, ['merge-base', '--is-ancestor', base, shared]);
    return shared;
  } catch {
    return base;
  }
}
