import { existsSync } from 'node:fs';
import type { WorktreeStatus } from '#shared/contract/worktrees.ts';
import type { Chat } from '../chats/chat.ts';
import { findRepository } from '../workspace/checkpoints/repository.ts';
import { setupOf } from './create.ts';
import { unmergedWork } from './unmerged.ts';
import { findWorktree } from './worktree.ts';

export async function worktreeStatus(chat: Chat): Promise<WorktreeStatus> {
  const worktree = findWorktree(chat);
  if (!worktree) return { state: 'none', available: findRepository(chat.project.origin.root) !== undefined };
  const { checkout, branch, isSetUp, keptOn } = worktree;
  if (!existsSync(checkout)) return { state: 'removed', keptOn };
  const { changes, nested } = await unmergedWork(chat, worktree);
  const pendingSetup = isSetUp ? undefined : setupOf(chat.project)?.detail;
  return { state: 'active', branch, path: checkout, unmerged: changes.length + nested.length, pendingSetup };
}
