import { recoverChat } from '../changes/checkpoints.ts';
import { checkpointsAfter, undoable, type Checkpoint } from '../changes/history.ts';
import { netDiff } from '../changes/net-diff.ts';
import { printChanges } from '../changes/print.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'diff',
  usage: '[N]',
  summary: 'Show what this chat has changed, or only its last N changes',
  async run(chat, args) {
    await recoverChat(chat);
    const checkpoints = args ? lastChanges(chat, args) : checkpointsAfter(chat, null);
    const { changes, summary, caveats } = await netDiff(chat, checkpoints);
    const details = await printChanges(chat.project, changes, caveats);
    return { text: `${summary.text}.\n\n${details}`.trimEnd() };
  },
} satisfies Command;

/** From the Nth newest step on, so that later reverts of part of those steps count too. */
function lastChanges(chat: Chat, amount: string): Checkpoint[] {
  if (!/^0*[1-9]\d*$/.test(amount)) {
    throw new UserError(`"${amount}" is not a number of changes. Use /diff, or /diff 3 for the last three.`);
  }
  const all = checkpointsAfter(chat, null);
  const steps = undoable(chat).filter(({ inOrigin }) => !inOrigin);
  const first = steps.at(-Number(amount)) ?? steps[0];
  return first ? all.slice(all.indexOf(first)) : [];
}
