import { openStep } from '#shared/views/calls.ts';
import type { Chat } from '../chats/chat.ts';
import { withinCap } from '../usage/cap.ts';
import { askModel } from './ask-model.ts';
import type { Equipment } from './equipment.ts';
import { runCalls, type Step } from './gate.ts';
import { mayKeepTrying } from './repetition.ts';

/** Asks the model and runs its calls until it answers without any. False when it was halted before that. */
export async function runLoop(
  chat: Chat,
  { model, forStep }: Equipment,
  runChild: Step['runChild'],
  signal: AbortSignal,
): Promise<boolean> {
  const { calls, review } = openStep(chat.branch);
  if (review) await runCalls({ chat, toolbox: forStep().toolbox, signal, runChild }, calls, { review });

  for (;;) {
    signal.throwIfAborted();
    chat.takeQueue();
    chat.log.assertWritten();
    if (!(await withinCap(chat, signal))) return false;

    const { prompt, toolbox } = forStep();
    const reply = await askModel(chat, model, prompt, signal);
    if (reply.calls.length === 0 && chat.live.queue.length === 0) return true;

    await runCalls({ chat, toolbox, signal, runChild }, reply.calls, { wasCut: reply.finish === 'length' });
    if (!(await mayKeepTrying(chat, signal))) return false;
  }
}
