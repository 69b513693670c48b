import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import * as z from 'zod';
import type { Chat } from '../chats/chat.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { readJsonFile, writeJsonFile } from '../settings/json-file.ts';
import { git, type GitOptions } from '../workspace/git.ts';
import { isInside, resolvePath } from '../workspace/paths.ts';

export interface WorktreeFacts {
  version: 1;
  /** The top of the user's own working tree, and the top of this one. */
  repository: string;
  checkout: string;
  branch: string;
  /** The commit that it started from. */
  base: string;
  isSetUp?: boolean;
  keptOn?: string;
}

/** `folder` holds the checkout, and what Cass knows about it. */
export type Worktree = WorktreeFacts & { folder: string };

function factsSchema(): z.ZodType<WorktreeFacts> {
  return z.object({
    version: z.literal(1),
    repository: z.string(),
    checkout: z.string(),
    branch: z.string(),
    base: z.string(),
    isSetUp: z.boolean().optional(),
    keptOn: z.string().optional(),
  });
}

export function worktreesFolder(engine: Engine): string {
  return resolvePath(engine.home, 'worktrees');
}

/** Also finds one that was removed. */
export function findWorktree({ engine, log }: Chat): Worktree | undefined {
  const [all, path] = [worktreesFolder(engine), log.header.worktree];
  if (!path || !isInside(all, path)) return undefined;
  const folder = join(all, relative(all, path).split(sep)[0] ?? '');
  const facts = readJsonFile(join(folder, 'worktree.json'), factsSchema);
  return facts && { ...facts, folder };
}

export function activeWorktree(chat: Chat): Worktree {
  const worktree = findWorktree(chat);
  if (worktree && existsSync(worktree.checkout)) return worktree;
  throw new UserError('This chat has no worktree. Use /worktree new to start a chat in one.');
}

export function saveWorktree({ folder, ...facts }: Worktree): void {
  writeJsonFile(join(folder, 'worktree.json'), facts);
}

/** Runs at the top of a working tree, with the login shell's PATH, where the user's own filters, such as Git LFS, are found. */
export async function gitIn(
  engine: Engine,
  top: string,
  args: string[],
  options: Partial<GitOptions> = {},
): Promise<string> {
  // Inside a git hook, these are set, and would lead every command to the user's own index.
  const located = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: top };
  const env = { ...(await commandEnvironment(engine)), ...located, ...options.env };
  return git(top, args, { ...options, env });
}

/** Deletes the files, and the branch if it has no commits of its own. */
export async function discardCheckout(
  engine: Engine,
  { repository, checkout, branch, base }: Worktree,
): Promise<void> {
  await gitIn(engine, repository, ['worktree', 'remove', '--force', checkout]);
  // Git deletes the branch only if it has not moved.
  await gitIn(engine, repository, ['update-ref', '-d', `refs/heads/${branch}`, base]).catch(() => {});
}

/** Where a path of the user's working tree is in this one. */
export function inCheckout({ checkout, repository }: Worktree, path: string): string {
  return join(checkout, relative(repository, path));
}
