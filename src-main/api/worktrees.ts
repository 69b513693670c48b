import type { worktreesRequests } from '#shared/contract/worktrees.ts';
import { occupy } from '../agent/turn.ts';
import type { Chat } from '../chats/chat.ts';
import { createWorktreeChat, setUp, setupOf } from '../worktrees/create.ts';
import { planMerge } from '../worktrees/merge.ts';
import { removeWorktree } from '../worktrees/remove.ts';
import { worktreeStatus } from '../worktrees/status.ts';
import type { Handlers } from './handlers.ts';

export const worktreesHandlers: Handlers<typeof worktreesRequests> = {
  'worktree.status': ({ chat }, caller) => worktreeStatus(caller.chat(chat)),
  async 'worktree.create'({ project: root, like }, caller) {
    const project = caller.project(root);
    const hasSetup = setupOf(project) !== undefined;
    const chat = await createWorktreeChat(
      project,
      like === undefined ? undefined : caller.chat(like).options,
    );
    if (hasSetup) startSetUp(chat);
    return { chat: chat.id };
  },
  'worktree.setUp': ({ chat }, caller) => startSetUp(caller.chat(chat)),
  'worktree.planMerge': async ({ chat }, caller) => ({ plan: await planMerge(caller.chat(chat)) }),
  'worktree.remove': async ({ chat, evenUnmerged }, caller) => ({
    keptOn: await removeWorktree(caller.chat(chat), evenUnmerged),
  }),
};

function startSetUp(chat: Chat): void {
  void occupy(chat, (signal) => setUp(chat, signal));
}
