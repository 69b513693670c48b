import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { unmergedWork } from './unmerged.ts';
import {
  activeWorktree,
  discardCheckout,
  findWorktree,
  gitIn,
  saveWorktree,
  type Worktree,
} from './worktree.ts';

const AS_CASS = ['-c', 'user.name=Cass', '-c', 'user.email=cass@localhost'];

/** Gives the branch that keeps unmerged work or the worktree's own commits, if it has any. Closes the chat. */
export async function removeWorktree(chat: Chat, evenUnmerged: boolean): Promise<string | undefined> {
  const { engine, project } = chat;
  const worktree = activeWorktree(chat);
  const { folder, checkout } = worktree;
  await chat.work(async () => {
    const { changes, nested } = await unmergedWork(chat, worktree);
    const [inner] = [...nested, ...(await filledSubmodules(chat, worktree))];
    if (inner) {
      throw new UserError(
        `${join(checkout, inner)} is a git repository of its own, which Cass cannot keep. Move it out, delete it or deinit it first.`,
      );
    }
    if (changes.length > 0 && !evenUnmerged) {
      throw new UserError(
        `This chat's worktree has unmerged work in ${count(changes.length, 'file')}. Merge it first, or use /worktree remove and confirm (--yes when headless), which keeps the work on a branch.`,
      );
    }
    worktree.keptOn = await keepWork(chat, worktree, changes.length > 0);
    saveWorktree(worktree);
  });

  // Jobs and servers that run in the folder end with its project.
  await (project === project.origin ? chat : project).close();
  await discardCheckout(engine, worktree);
  await rm(join(folder, 'merges'), { recursive: true, force: true });
  engine.invalidate('worktree.status', chat.id);
  return worktree.keptOn;
}

/** For before a chat is deleted. Throws if that would strand unmerged work. */
export async function releaseWorktree(chat: Chat): Promise<void> {
  const worktree = chat.log.header.parent ? undefined : findWorktree(chat);
  if (!worktree) return;
  if (existsSync(worktree.checkout)) await removeWorktree(chat, false);
  // Git still lists one that was deleted by hand.
  else await discardCheckout(chat.engine, worktree).catch(() => {});
  await rm(worktree.folder, { recursive: true, force: true });
}

/** Git sees nothing in a submodule's folder, whether or not it is checked out. */
async function filledSubmodules({ engine }: Chat, { checkout }: Worktree): Promise<string[]> {
  const index = await gitIn(engine, checkout, ['ls-files', '--stage', '-z']);
  return index
    .split('\0')
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((name) => existsSync(join(checkout, name)) && readdirSync(join(checkout, name)).length > 0);
}

async function keepWork(
  { engine, log }: Chat,
  { checkout, branch, base }: Worktree,
  isUnmerged: boolean,
): Promise<string | undefined> {
  const run = async (...args: string[]): Promise<string> => (await gitIn(engine, checkout, args)).trim();
  let commit = await run('rev-parse', 'HEAD');
  if (isUnmerged) {
    await run('add', '--all');
    const message = `Keep unmerged work: ${log.title}`;
    commit = await run(...AS_CASS, 'commit-tree', await run('write-tree'), '-p', commit, '-m', message);
  }
  if (commit === base) return undefined;
  // If a command switched branches, the worktree's first branch may hold other commits.
  const isOnIt = (await run('rev-parse', '--symbolic-full-name', 'HEAD')) === `refs/heads/${branch}`;
  const name = isOnIt ? branch : `${branch}-kept`;
  await run('update-ref', `refs/heads/${name}`, commit);
  return name;
}
