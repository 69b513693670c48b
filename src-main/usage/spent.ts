import { addUsage, totalUsage, usageShares, type UsageTotal } from '#shared/views/usage.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';

/** Counts every branch, since going back refunds nothing, and the sub-agents that are still running. */
export function spentBy(chat: Chat): UsageTotal {
  return Object.values(chat.live.children).reduce(
    (total, child) => addUsage(total, spentBy(chatsOf(chat.engine).open(child))),
    totalUsage(chat.log.records.values()),
  );
}

/** Call it once, as a sub-agent ends and leaves its parent's `live.children`. */
export function chargeToParent(child: Chat): void {
  for (const { model, total } of usageShares(child.log.records.values())) {
    const { costIsPartial: _partial, ...usage } = total;
    child.parent?.append({ type: 'usage', purpose: 'sub-agent', model, usage });
  }
}
