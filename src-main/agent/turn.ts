import type { BodyOf } from '#shared/records/index.ts';
import { openStep } from '#shared/views/calls.ts';
import { prepareCheckpoints } from '../changes/checkpoints.ts';
import { CLOSING, type Chat } from '../chats/chat.ts';
import { settleCalls } from '../chats/interrupted.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { resolveModel } from '../settings/models.ts';
import { runLoop } from './loop.ts';
import { toolboxFor } from './toolbox.ts';

export type TurnOutcome = 'done' | 'failed' | 'cancelled';
export type UserMessage = Omit<BodyOf<'user'>, 'type'>;

/** Starts a turn. In a busy chat the message waits for the next step, or with `interrupt` stops the current one. */
export async function sendMessage(chat: Chat, message: UserMessage, interrupt = false): Promise<TurnOutcome> {
  if (chat.live.busy) {
    const id = newId();
    chat.update({ queue: [...chat.live.queue, { ...message, id }] });
    const stopped = await (interrupt ? chat.cancel().then(() => false) : chat.whenDone());
    const waiting = chat.live.queue.some((queued) => queued.id === id);
    if (!waiting || chat.live.busy) return 'done';
    // After Stop, queued messages stay for the user to edit, and go with the next turn.
    return stopped ? 'cancelled' : continueTurn(chat);
  }
  settleCalls(chat, 'interrupted');
  if (chat.live.queue.length > 0) chat.update({ queue: [...chat.live.queue, { ...message, id: newId() }] });
  else chat.append({ type: 'user', ...message });
  return continueTurn(chat);
}

/** Lets the model go on from where the chat stands, with the review that it waits for if there is one. */
export function continueTurn(chat: Chat): Promise<TurnOutcome> {
  return chat.work(async (signal) => {
    if (!openStep(chat.branch).review) settleCalls(chat, 'interrupted');
    const outcome = await runTurn(chat, signal).catch((error: unknown) => endEarly(chat, error, signal));
    try {
      await chat.log.sync();
    } catch (error) {
      return outcome === 'done' ? endEarly(chat, error, signal) : outcome;
    }
    if (!chat.parent && outcome !== 'cancelled')
      chat.notify(outcome === 'done' ? 'Done.' : 'The run stopped early.');
    return outcome;
  });
}

async function runTurn(chat: Chat, signal: AbortSignal): Promise<TurnOutcome> {
  prepareCheckpoints(chat.project, chat.access !== 'read-only');
  const model = await resolveModel(chat.project, chat.options.model);
  const answered = await runLoop(
    { chat, model, tools: async () => toolboxFor(chat, model.info), runChild },
    signal,
  );
  return answered ? 'done' : 'failed';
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
