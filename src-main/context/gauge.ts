import type { ModelInfo } from '#shared/models.ts';
import type { ChatRecord, RecordOf } from '#shared/records/index.ts';
import { contextOf, type ModelContext } from '#shared/views/context.ts';
import type { Chat } from '../chats/chat.ts';
import { perOwner } from '../core/owner.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { BYTES_PER_TOKEN, tokensOfContext, tokensOfPrompt, type Prompt } from './tokens.ts';

const MAX_REPLY_ROOM = 16_000;
/** Some servers report nothing useful, so a report can lower the estimate only this far. */
const MIN_SCALE = 0.75;

/** How full the next request is. Amounts are estimated tokens: times `scale`, they are the model's own. */
export interface Reading {
  context: ModelContext;
  scale: number;
  /** The system prompt and the tools. */
  fixed: number;
  used: number;
  window: number;
  /** Compaction starts here. */
  limit: number;
  /** No request may be larger, or the reply has no room. */
  ceiling: number;
}

/** Windows that a provider's refusal has shown to be smaller than stated, by model. */
export const provenWindows = perOwner((_chat: Chat) => new Map<string, number>());

export function readGauge(chat: Chat, model: ModelInfo, prompt: Prompt): Reading {
  const context = contextOf(chat.branch);
  const fixed = tokensOfPrompt(prompt);
  const scale = scaleOf(chat.branch, model, fixed);
  const realWindow = Math.min(model.contextWindow, provenWindows(chat).get(model.ref) ?? Infinity);
  const window = realWindow / scale;
  const ceiling = window - Math.min(window / 10, MAX_REPLY_ROOM);
  const limit = Math.min(ceiling, window * preferencesOf(chat.engine).compactAt);
  return { context, scale, fixed, used: fixed + tokensOfContext(context), window, limit, ceiling };
}

/** The provider's count for the latest request, over the estimate for that same request. */
function scaleOf(branch: readonly ChatRecord[], model: ModelInfo, fixed: number): number {
  const [reply, previous] = branch
    .filter((record): record is RecordOf<'assistant'> => record.type === 'assistant' && !!record.usage)
    .reverse();
  if (reply?.model !== model.ref || !reply.usage?.input) return 1;
  const { input } = reply.usage;
  const scale = input / (fixed + tokensOfContext(contextOf(branch.slice(0, branch.lastIndexOf(reply)))));
  // Believing a made-up count would summarise the chat away at every step.
  const constant = input === previous?.usage?.input;
  const impossible = input > model.contextWindow && scale > BYTES_PER_TOKEN;
  return constant || impossible ? 1 : Math.max(MIN_SCALE, scale);
}
