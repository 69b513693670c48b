import { mkdir, mkdtemp, open, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { recoverChat } from '../changes/checkpoints.ts';
import { foldersAbove, isFolder } from '../changes/folders.ts';
import { inEffect } from '../changes/history.ts';
import { Plan } from '../changes/plan.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { readStepFile, writeStepFile } from '../workspace/checkpoints/step-file.ts';
import { currentVersion, same, type Transition, type Version } from '../workspace/checkpoints/version.ts';
import { isInside } from '../workspace/paths.ts';
import { activeWorktree, gitIn, type Worktree } from './worktree.ts';

export interface Unmerged {
  /** From what was last merged, or else from the last shared commit, to the worktree now. Paths are the user's. */
  changes: Transition[];
  /** Repositories made inside the worktree, which git does not look into. */
  nested: string[];
}

/** Covers commits, uncommitted edits and new files alike. */
export async function unmergedWork(chat: Chat, worktree: Worktree): Promise<Unmerged> {
  const { checkout, repository } = worktree;
  await recoverChat(chat);
  const base = await sharedCommit(chat, worktree);
  const list = async (...args: string[]): Promise<string[]> =>
    (await gitIn(chat.engine, checkout, args)).split('\0').filter(Boolean);
  const [differing, untracked, merged] = await Promise.all([
    list('diff', '--name-status', '--no-renames', '-z', base, '--'),
    list('ls-files', '--others', '--exclude-standard', '-z'),
    mergedVersions(chat, worktree),
  ]);
  const tracked = differing.filter((_, index) => index % 2 === 1);
  const committed = await committedVersions(
    chat,
    { ...worktree, base },
    tracked.filter((_, index) => differing[index * 2] !== 'A'),
  );

  const names = new Map([...tracked, ...untracked].map((name) => [join(repository, name), name]));
  const changes: Transition[] = [];
  for (const path of new Set([...names.keys(), ...merged.keys()])) {
    if (names.get(path)?.endsWith('/')) continue;
    const after = await currentVersion(inCheckout(worktree, path));
    const current = await currentVersion(path);
    const original = names.has(path) ? (committed.get(path) ?? null) : after;
    // The user may have thrown a merge away with git.
    const isMerged = merged.has(path) && current?.hash !== original?.hash;
    const before = isMerged ? (merged.get(path) ?? null) : original;
    if (!same(before, after) && !same(current, after)) changes.push({ path, before, after });
  }
  return { changes, nested: untracked.filter((name) => name.endsWith('/')) };
}

/** The user previews this like a restore, and it lands in their folder as uncommitted changes. */
export async function planMerge(chat: Chat): Promise<string> {
  chat.assertIdle();
  const worktree = activeWorktree(chat);
  const { changes, nested } = await unmergedWork(chat, worktree);
  if (changes.length === 0)
    throw new UserError('There is nothing to merge. Your folder has all of this work.');
  const plan = await Plan.make(chat, {
    title: `Merge ${worktree.branch}`,
    verb: 'Merge',
    steps: [{ changes, madeFolders: [], removedFolders: await emptiedFolders(worktree, changes) }],
    caveats: nested.map((name) => `${name} is a git repository of its own, and is not merged.`),
    mark: { kind: 'merge', inOrigin: true },
    beforeWrite: (step, skipped) =>
      rememberMerge(
        worktree,
        step,
        changes.filter(({ path }) => !skipped.has(path)),
      ),
  });
  return plan.id;
}

function inCheckout({ checkout, repository }: Worktree, path: string): string {
  return join(checkout, relative(repository, path));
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

/** The user's folders that the worktree no longer has. Any that still holds something stays. */
async function emptiedFolders(worktree: Worktree, changes: Transition[]): Promise<string[]> {
  const emptied: string[] = [];
  for (const folder of foldersAbove(changes.filter(({ after }) => !after).map(({ path }) => path))) {
    if (isInside(worktree.repository, folder) && !(await isFolder(inCheckout(worktree, folder))))
      emptied.push(folder);
  }
  return emptied;
}

/** What was merged is the base of the next merge, for as long as that merge is not undone. */
async function rememberMerge(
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

async function mergedVersions(
  chat: Chat,
  { folder, repository }: Worktree,
): Promise<Map<string, Version | null>> {
  const versions = new Map<string, Version | null>();
  for (const { step } of inEffect(chat).filter(({ kind }) => kind === 'merge')) {
    const merge = await readStepFile(join(folder, 'merges', step), repository);
    for (const { path, after } of merge?.changes ?? []) versions.set(path, after);
  }
  return versions;
}

/** Checked out, not read from their objects, so that line endings and modes are as in a working tree. */
async function committedVersions(
  { engine }: Chat,
  { folder, checkout, repository, base }: Worktree,
  names: string[],
): Promise<Map<string, Version | null>> {
  const versions = new Map<string, Version | null>();
  if (names.length === 0) return versions;
  const scratch = await mkdtemp(join(folder, 'base-'));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const files = join(scratch, 'files');
    await gitIn(engine, checkout, ['read-tree', base], { env });
    const args = ['checkout-index', `--prefix=${files}/`, '--stdin', '-z'];
    await gitIn(engine, checkout, args, { env, input: names.join('\0') });
    for (const name of names) versions.set(join(repository, name), await currentVersion(join(files, name)));
    return versions;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
