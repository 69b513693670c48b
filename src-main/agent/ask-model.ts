import type { RecordOf, Usage } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import { fitContext, recoverFromOverflow } from '../context/budget.ts';
import { messagesFor } from '../context/messages.ts';
import type { Prompt } from '../context/tokens.ts';
import { ModelError, type Model, type StreamEvent } from '../providers/model.ts';
import { retryActivity } from '../providers/retry.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { captionImages, captionRefusedImages } from '../vision/captions.ts';

const ATTEMPTS = 3;

/** Streams one reply into the chat. A request that is too long, or has a refused image, is mended and sent again. */
export async function askModel(
  chat: Chat,
  model: Model,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<RecordOf<'assistant'>> {
  for (let attempt = 1; ; attempt++) {
    await captionImages(chat, model, signal);
    await fitContext(chat, model, prompt, signal);
    const request = {
      ...prompt,
      messages: await messagesFor(chat),
      effort: chat.options.effort,
      fast: preferencesOf(chat.engine).fast,
      cacheKey: chat.id,
      onLostUsage: (usage: Usage) =>
        chat.append({ type: 'usage', purpose: 'unfinished', model: model.info.ref, usage }),
    };
    try {
      const reply = await model.reply(request, signal, (event) => show(chat, event));
      const record = chat.append({ type: 'assistant', ...reply });
      warnIfUnfinished(chat, record);
      return record;
    } catch (error) {
      keepPartialReply(chat, model);
      if (!(error instanceof ModelError) || attempt === ATTEMPTS) throw error;
      const mended =
        (error.failure === 'overflow' && (await recoverFromOverflow(chat, model, prompt, signal))) ||
        (error.failure === 'image' && captionRefusedImages(chat, error.message, model));
      if (!mended) throw error;
    } finally {
      if (chat.live.activity) chat.update({ activity: null });
    }
  }
}

function show(chat: Chat, event: StreamEvent): void {
  if (event.type === 'retry') {
    chat.update({ text: '', reasoning: '', activity: retryActivity(event) });
  } else if (event.type === 'call') {
    chat.update({ activity: { label: `Preparing ${event.name}` } });
  } else {
    if (chat.live.activity) chat.update({ activity: null });
    chat.publish({ type: 'delta', field: event.type, text: event.text });
  }
}

/** What the user has already read stays in the chat. */
function keepPartialReply(chat: Chat, model: Model): void {
  const { text } = chat.live;
  if (text) chat.append({ type: 'assistant', text, calls: [], finish: 'cancelled', model: model.info.ref });
  else if (chat.live.reasoning) chat.update({ reasoning: '' });
}

function warnIfUnfinished(chat: Chat, { calls, finish, text }: RecordOf<'assistant'>): void {
  if (calls.length > 0 || (finish !== 'length' && text.trim())) return;
  const problem =
    finish === 'length' ? "The reply was cut off at the model's output limit." : 'The reply was empty.';
  chat.append({ type: 'notice', level: 'warning', text: `${problem} Ask the model to continue.` });
}
