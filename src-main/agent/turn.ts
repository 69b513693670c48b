import type { ModelInfo } from '#shared/models.ts';
import type { BodyOf } from '#shared/records/index.ts';
import { openStep } from '#shared/views/calls.ts';
import { oneLine } from '#shared/words.ts';
import { prepareCheckpoints, recoverChat } from '../changes/checkpoints.ts';
import { CLOSING, type Chat } from '../chats/chat.ts';
import { settleCalls } from '../chats/interrupted.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { awaitServers } from '../mcp/ready.ts';
import { offerPlan } from '../planning/plans.ts';
import { equip } from './equipment.ts';
import { runLoop } from './loop.ts';
import { warningsOf } from './system-prompt.ts';

export type TurnOutcome = 'done' | 'failed' | 'cancelled';
export type UserMessage = Omit<BodyOf<'user'>, 'type'>;

/** Starts a turn. In a busy chat the message waits for the next step, or with `interrupt` stops the current one. */
export async function sendMessage(chat: Chat, message: UserMessage, interrupt = false): Promise<TurnOutcome> {
  if (chat.live.busy) {
    const id = newId();
    chat.setQueue([...chat.live.queue, { ...message, id }]);
    const stopped = await (interrupt ? chat.cancel().then(() => false) : chat.whenDone());
    const waiting = chat.live.queue.some((queued) => queued.id === id);
    if (!waiting || chat.live.busy) return 'done';
    // After Stop, queued messages stay for the user to edit, and go with the next turn.
    return stopped ? 'cancelled' : continueTurn(chat);
  }
  settleCalls(chat, 'interrupted');
  if (chat.live.queue.length > 0) chat.setQueue([...chat.live.queue, { ...message, id: newId() }]);
  else chat.append({ type: 'user', ...message });
  return continueTurn(chat);
}

/** Lets the model go on from where the chat stands, with the review that it waits for if there is one. */
export function continueTurn(chat: Chat): Promise<TurnOutcome> {
  return occupy(chat, async (signal) => {
    // Cass may have died just after the reviewed change landed.
    if (openStep(chat.branch).review) await recoverChat(chat, signal);
    if (!openStep(chat.branch).review) settleCalls(chat, 'interrupted');
    prepareCheckpoints(chat.project, chat.access !== 'read-only');
    const [equipment] = await Promise.all([equip(chat), awaitServers(chat, signal)]);
    for (const warning of warningsOf(equipment.background)) chat.warnOnce(warning);
    keepModel(chat, equipment.model.info);

    const answered = await runLoop(chat, equipment, runChild, signal);
    if (answered) offerPlan(chat);
    return answered;
  });
}

/** Runs a task that Stop can end, and saves the chat after it. Its failure shows in the transcript. */
export function occupy(chat: Chat, task: (signal: AbortSignal) => Promise<boolean>): Promise<TurnOutcome> {
  chat.assertIdle();
  return chat.work(async (signal) => {
    const fail = (error: unknown): TurnOutcome => endEarly(chat, error, signal);
    let outcome = await task(signal).then((done): TurnOutcome => (done ? 'done' : 'failed'), fail);
    await chat.log.sync().catch((error: unknown) => {
      if (outcome === 'done') outcome = fail(error);
    });
    if (chat.engine.interactive && !chat.parent && outcome !== 'cancelled') chat.notify(lastWordsOf(chat));
    return outcome;
  });
}

function lastWordsOf({ branch }: Chat): string {
  const last = branch.findLast(({ type }) => ['assistant', 'notice', 'briefing'].includes(type));
  return (last && 'text' in last && oneLine(last.text, 200)) || 'Done.';
}

/** A later change of the default model must not move this chat. An ad hoc endpoint lasts only for this run. */
function keepModel(chat: Chat, { ref, provider }: ModelInfo): void {
  const lasting = chat.engine.interactive && !chat.engine.flags.baseUrl && provider !== 'endpoint';
  if (lasting && chat.options.model === undefined) chat.configure({ model: ref });
}

export async function runChild(child: Chat, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const stop = (): void => void child.cancel();
  signal.addEventListener('abort', stop);
  await continueTurn(child).finally(() => signal.removeEventListener('abort', stop));
}

function endEarly(chat: Chat, error: unknown, signal: AbortSignal): TurnOutcome {
  if (signal.reason === CLOSING) {
    if (!openStep(chat.branch).review) settleCalls(chat, 'interrupted');
    return 'cancelled';
  }
  settleCalls(chat, signal.aborted ? 'cancelled' : 'interrupted');
  if (signal.aborted) {
    chat.append({ type: 'notice', level: 'info', text: 'Stopped.' });
    return 'cancelled';
  }
  const showStack = chat.engine.env.CASS_DEBUG && error instanceof Error && !(error instanceof UserError);
  chat.append({ type: 'notice', level: 'error', text: (showStack && error.stack) || messageOf(error) });
  return 'failed';
}
