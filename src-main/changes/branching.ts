import type { ForkPoint } from '#shared/contract/timeline.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { checkpointsAfter } from './history.ts';

/** What followed `record` stays in the tree, as another branch. */
export function branchFrom(chat: Chat, record: string | null): void {
  chat.assertIdle();
  if (record !== null && !chat.log.records.has(record))
    throw new UserError(`This chat has no point "${record}". Use /branch to see its timeline.`);
  chat.moveHead(record);
}

export function forkPointOf(chat: Chat, message: string): ForkPoint {
  const { branch } = chat;
  const index = branch.findIndex(({ id }) => id === message);
  if (index < 0)
    throw new UserError('That message is on another branch. Switch to it in the timeline first.');
  const asked = branch.findLastIndex(({ type }, place) => place <= index && type === 'user');
  const point = asked === index || asked < 0 ? index - 1 : asked;
  return {
    record: branch[point]?.id ?? null,
    changedFiles: checkpointsAfter(chat, branch[asked]?.id ?? null).some(({ fileCount }) => fileCount > 0),
  };
}
