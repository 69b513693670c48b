import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { FileDecision, RestorePlan, RestoreTarget } from '#shared/contract/changes.ts';
import { trackChanges, writeChange } from '../src-main/changes/checkpoints.ts';
import type { Chat } from '../src-main/chats/chat.ts';
import type { TestCass } from './cass.ts';
import type { Files } from './scratch.ts';

/** Enough files that the baseline relies on its watcher, and not on a scan. */
export const MANY_FILES: Files = Object.fromEntries(
  Array.from({ length: 320 }, (_, index) => [`filler/${index % 4}/${index}.txt`, `${index}\n`]),
);

/** One step of the agent, as the gate writes it. */
export function edit(chat: Chat, files: Record<string, string | null>): Promise<void> {
  const changes = Object.entries(files).map(([name, text]) => {
    const path = join(chat.project.root, name);
    return {
      path,
      before: existsSync(path) ? readFileSync(path) : null,
      after: text === null ? null : Buffer.from(text),
    };
  });
  return writeChange(chat, { label: `Edit ${Object.keys(files).join(', ')}`, files: changes });
}

export async function shell(chat: Chat, line: string): Promise<void> {
  await trackChanges(chat, line, () => promisify(execFile)('sh', ['-c', line], { cwd: chat.project.root }));
}

export async function preview(cass: TestCass, target: RestoreTarget, chat = cass.chat): Promise<RestorePlan> {
  const { plan } = await cass.call('restore.plan', { chat: chat.id, target });
  return cass.call('restore.preview', { chat: chat.id, plan });
}

export async function restore(
  cass: TestCass,
  target: RestoreTarget,
  { chat = cass.chat, decisions = [] as FileDecision[] } = {},
): Promise<RestorePlan> {
  const plan = await preview(cass, target, chat);
  await cass.call('restore.apply', { chat: chat.id, plan: plan.id, decisions });
  return plan;
}

/** Every folder, link and file under `root`, with its mode and bytes. */
export function treeOf(root: string, prefix = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(join(root, prefix))) {
    const path = join(root, prefix, name);
    const stats = lstatSync(path);
    if (stats.isDirectory())
      Object.assign(tree, { [`${prefix}${name}/`]: '' }, treeOf(root, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) tree[prefix + name] = `link to ${readlinkSync(path)}`;
    else tree[prefix + name] = `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}`;
  }
  return tree;
}
