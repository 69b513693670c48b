import { foldersAbove } from '../changes/folders.ts';
import { Plan } from '../changes/plan.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { isRealFolder, type Transition } from '../workspace/checkpoints/version.ts';
import { isInside } from '../workspace/paths.ts';
import { rememberMerge, unmergedWork } from './unmerged.ts';
import { activeWorktree, inCheckout, type Worktree } from './worktree.ts';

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

/** The user's folders that the worktree no longer has. Any that still holds something stays. */
async function emptiedFolders(worktree: Worktree, changes: Transition[]): Promise<string[]> {
  const emptied: string[] = [];
  for (const folder of foldersAbove(changes.filter(({ after }) => !after).map(({ path }) => path))) {
    if (isInside(worktree.repository, folder) && !isRealFolder(inCheckout(worktree, folder)))
      emptied.push(folder);
  }
  return emptied;
}
