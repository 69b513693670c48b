import { count } from '#shared/words.ts';
import { occupy } from '../agent/turn.ts';
import { offerPlan } from '../changes/print.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { UserError } from '../core/errors.ts';
import { createWorktreeChat, setUp, setupOf } from '../worktrees/create.ts';
import { planMerge } from '../worktrees/merge.ts';
import { removeWorktree } from '../worktrees/remove.ts';
import { worktreeStatus } from '../worktrees/status.ts';
import type { Command, CommandResult } from './command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'worktree',
  usage: '[new | setup | merge | remove]',
  summary: 'Start a chat in a git worktree of its own, or merge or remove this one',
  suggest: () => [
    { args: 'new', detail: 'Start a chat in a new worktree' },
    { args: 'setup', detail: "Run the project's set-up command" },
    { args: 'merge', detail: 'Bring this work into your folder' },
    { args: 'remove', detail: 'Remove this worktree' },
  ],
  async run(chat, args) {
    switch (args.toLowerCase()) {
      case '':
        return { text: await describe(chat) };
      case 'new':
        return start(chat);
      case 'setup':
        if (!setupOf(chat.project))
          throw new UserError('Name a "setup" command in .cass/worktree.json first.');
        return { outcome: occupy(chat, (signal) => setUp(chat, signal)) };
      case 'merge':
        return offerPlan(chat, await planMerge(chat));
      case 'remove':
        return remove(chat);
      default:
        throw new UserError(
          `"${args}" is not something that /worktree does. Use new, setup, merge or remove.`,
        );
    }
  },
} satisfies Command;

async function describe(chat: Chat): Promise<string> {
  const status = await worktreeStatus(chat);
  if (status.state === 'none')
    return 'This chat works in your own folder. `/worktree new` starts one in a worktree.';
  if (status.state === 'removed') return `This chat's worktree was removed.${keptNote(status.keptOn)}`;
  return `This chat works on \`${status.branch}\` in ${plain(status.path)}, with ${count(status.unmerged, 'unmerged file')}.`;
}

async function start(chat: Chat): Promise<CommandResult> {
  const hasSetup = setupOf(chat.project) !== undefined;
  const started = await createWorktreeChat(chat.project, chat.options);
  const outcome = hasSetup ? occupy(started, (signal) => setUp(started, signal)) : undefined;
  if (chat.engine.interactive) return { action: { type: 'open-chat', chat: started.id } };
  const note =
    outcome && (await outcome) !== 'done' ? ' Its set-up did not finish: `/worktree setup` runs it.' : '';
  return { text: `Started a chat in a worktree. Go on with \`--resume ${started.id}\`.${note}` };
}

async function remove(chat: Chat): Promise<CommandResult> {
  const status = await worktreeStatus(chat);
  const unmerged = status.state === 'active' ? status.unmerged : 0;
  const question = {
    kind: 'confirm',
    title: 'Remove the worktree without merging it?',
    detail: `Its work in ${count(unmerged, 'file')} is kept on a branch. Ignored files in it are deleted.`,
    yes: 'Remove',
    no: 'Cancel',
  } as const;
  const { approved } =
    unmerged > 0 ? await chat.work((signal) => chat.ask(question, signal)) : { approved: false };
  if (unmerged > 0 && !approved && chat.engine.interactive) return {};
  const keptOn = await removeWorktree(chat, approved);
  if (!chat.engine.interactive) return { text: `Removed the worktree.${keptNote(keptOn)}` };
  return { action: { type: 'open-chat', chat: chatsOf(chat.engine).create(chat.project.origin).id } };
}

function keptNote(branch: string | undefined): string {
  return branch ? ` Its work is on the branch \`${branch}\`.` : '';
}
