import { mkdir, rm } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import * as z from 'zod';
import type { ChatOptions } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import { fenced } from '../chats/export.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { Project } from '../core/project.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { readJsonFile } from '../settings/json-file.ts';
import { isTrusted, type TrustItem } from '../settings/trust.ts';
import { findRepository } from '../workspace/checkpoints/repository.ts';
import { runCommand } from '../workspace/processes/shell.ts';
import {
  activeWorktree,
  discardCheckout,
  gitIn,
  saveWorktree,
  worktreesFolder,
  type Worktree,
} from './worktree.ts';

const SETUP_TIMEOUT_MINUTES = 30;
const OUTPUT_SHOWN = 3000;

/** Starts a chat in a fresh checkout of the project's last commit. */
export async function createWorktreeChat({ origin }: Project, options?: ChatOptions): Promise<Chat> {
  const { engine, root } = origin;
  const repository = findRepository(root)?.top;
  if (!repository) throw new UserError('A worktree needs a git repository. Run `git init` and commit first.');
  const head = await gitIn(engine, repository, ['rev-parse', '--verify', '--quiet', 'HEAD']).catch(
    (error: unknown) => {
      throw new UserError('Git finds no commit here to start a worktree from. Commit first.', {
        cause: error,
      });
    },
  );

  const id = newId().slice(0, 8);
  const folder = join(worktreesFolder(engine), id);
  const checkout = join(folder, 'files', basename(repository) || 'project');
  const [branch, base] = [`cass/${id}`, head.trim()];
  const worktree: Worktree = { version: 1, folder, repository, checkout, branch, base };
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await gitIn(engine, repository, ['worktree', 'add', '--no-checkout', '-b', branch, checkout, base]);
    // A configuration may name programs for the new worktree alone, and only a command run in it disarms those.
    await gitIn(engine, checkout, ['-c', 'core.ignoreStat=false', 'read-tree', '-m', '-u', base]);
  } catch (error) {
    await discardCheckout(engine, worktree).catch(() => {});
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
  saveWorktree(worktree);

  const inside = join(checkout, relative(repository, root));
  await mkdir(inside, { recursive: true });
  const chat = chatsOf(engine).create(origin, { worktree: inside, options });
  // This record also saves the chat, so that no worktree is without one.
  chat.append({
    type: 'briefing',
    title: `Started a worktree from commit ${base.slice(0, 7)}`,
    text: `This chat works in its own git worktree, on branch ${branch}. Uncommitted and ignored files of the user's folder are not in it. The user merges the work themselves, so stay in this folder.`,
  });
  return chat;
}

/** The command in `.cass/worktree.json` of the opened folder, if there is one. */
export function setupOf({ origin }: Project): TrustItem | undefined {
  const path = join(origin.root, '.cass', 'worktree.json');
  const command = readJsonFile(path, () => z.object({ setup: z.string().optional() }))?.setup?.trim();
  if (!command) return undefined;
  return { id: 'worktree-setup', title: 'Set-up command for worktrees', detail: command, content: command };
}

/** False when there is a command, and it waits for trust or fails. */
export async function setUp(chat: Chat, signal: AbortSignal): Promise<boolean> {
  const { project, engine } = chat;
  const worktree = activeWorktree(chat);
  const setup = setupOf(project);
  if (!setup) return true;
  if (!isTrusted(project, setup)) {
    chat.warnOnce(
      "The project's set-up command has not run, since it is not trusted. Review it with /trust, then run it.",
    );
    return false;
  }

  chat.update({ activity: { label: `Setting up the worktree: ${setup.detail}` } });
  const { output, exitCode, timedOut } = await runCommand(project, {
    command: setup.content,
    env: { ...(await commandEnvironment(engine)), CASS_PROJECT: project.origin.root },
    timeoutMs: SETUP_TIMEOUT_MINUTES * 60_000,
    signal,
    onOutput: (text) => chat.publish({ type: 'output', call: 'command', text }),
  });
  if (exitCode === 0) saveWorktree({ ...worktree, isSetUp: true });
  const failure = timedOut ? `was ended after ${SETUP_TIMEOUT_MINUTES} minutes` : `failed (exit ${exitCode})`;
  chat.append({
    type: 'notice',
    level: exitCode === 0 ? 'info' : 'error',
    title: exitCode === 0 ? 'The worktree is set up' : `The set-up command ${failure}`,
    text: fenced(`$ ${setup.content}\n${output.slice(-OUTPUT_SHOWN)}`.trimEnd()),
    markdown: true,
  });
  engine.invalidate('worktree.status', chat.id);
  return exitCode === 0;
}
