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

/** With the login shell's PATH, where the user's own filters, such as Git LFS, are found. */
export async function gitIn(
  engine: Engine,
  cwd: string,
  args: string[],
  options: Partial<GitOptions> = {},
): Promise<string> {
  return git(cwd, args, { ...options, env: { ...(await commandEnvironment(engine)), ...options.env } });
}
