import { openStep } from '#shared/views/calls.ts';
import type { Chat } from '../chats/chat.ts';
import type { Model } from '../providers/model.ts';
import { withinCap } from '../usage/cap.ts';
import { askModel } from './ask-model.ts';
import { runCalls, type Step } from './gate.ts';
import { mayKeepTrying } from './repetition.ts';
import type { Toolbox } from './toolbox.ts';

export interface Agent {
  chat: Chat;
  model: Model;
  /** Asked before each step, since modes and servers change during a turn. */
  tools: () => Promise<Toolbox>;
  runChild: Step['runChild'];
}

/** Asks the model and runs its calls until it answers without any. False when it was halted before that. */
export async function runLoop(
  { chat, model, tools, runChild }: Agent,
  signal: AbortSignal,
): Promise<boolean> {
  const { calls, review } = openStep(chat.branch);
  if (review) await runCalls({ chat, toolbox: await tools(), signal, runChild }, calls, { review });

  for (;;) {
    signal.throwIfAborted();
    takeQueuedMessages(chat);
    chat.log.assertWritten();
    if (!(await withinCap(chat, signal))) return false;

    const toolbox = await tools();
    const reply = await askModel(chat, model, toolbox.specs, signal);
    if (reply.calls.length === 0 && chat.live.queue.length === 0) return true;

    await runCalls({ chat, toolbox, signal, runChild }, reply.calls, { wasCut: reply.finish === 'length' });
    if (!(await mayKeepTrying(chat, signal))) return false;
  }
}

function takeQueuedMessages(chat: Chat): void {
  const { queue } = chat.live;
  if (queue.length === 0) return;
  chat.update({ queue: [] });
  for (const { id: _id, ...message } of queue) chat.append({ type: 'user', ...message });
}
