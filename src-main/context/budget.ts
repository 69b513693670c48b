import { entriesOf } from '#shared/views/context.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Model } from '../providers/model.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { compact, RECENT_MESSAGES, splitAtRecent } from './compaction.ts';
import { clipLargest, savingOf, shrink, shrinkable, supersede, supersededReads } from './elide.ts';
import { provenWindows, readGauge, type Reading } from './gauge.ts';
import { tokensOfExchanges, type Prompt } from './tokens.ts';

/** Each replacement breaks the provider's cache, so one is made only when it frees this share of the window. */
const WORTHWHILE = 0.1;
const MIN_ROOM_TOKENS = 2000;

/** Makes the next request fit, losing as little as it can. The log itself keeps everything. */
export async function fitContext(
  chat: Chat,
  model: Model,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<void> {
  const read = (): Reading => readGauge(chat, model.info, prompt);
  let gauge = read();
  if (gauge.fixed > model.info.contextWindow * 0.9) throw promptTooLarge(gauge, model);

  const stale = supersededReads(gauge.context.exchanges);
  if (stale.length > 0 && (gauge.used > gauge.limit || savingOf(stale) >= gauge.window * WORTHWHILE * 0.8)) {
    supersede(chat, stale);
    gauge = read();
  }

  const maxMessages = preferencesOf(chat.engine).contextMessageLimit ?? Infinity;
  const { compaction, exchanges: all } = gauge.context;
  const tooMany = entriesOf(all).length + (compaction ? 1 : 0) > maxMessages;
  if (gauge.used <= gauge.limit && !tooMany) return;

  // Keeping nearly as many as the limit would call for a summary at every step.
  const keep = Math.min(RECENT_MESSAGES, Math.ceil(maxMessages / 3));
  const { older } = splitAtRecent(gauge, keep);
  const results = shrinkable(older);
  if (!tooMany && gauge.used - savingOf(results) <= gauge.limit - gauge.window * WORTHWHILE) {
    return shrink(chat, results);
  }
  if (tooMany || gauge.used > gauge.ceiling || tokensOfExchanges(older) >= gauge.window * WORTHWHILE) {
    await compact(chat, model, gauge, signal, { keep });
    gauge = read();
  }

  if (gauge.used <= gauge.ceiling || gauge.fixed >= gauge.ceiling) return;
  const { pinned, exchanges } = gauge.context;
  await clipLargest(chat, [...pinned, ...entriesOf(exchanges)], gauge.used - gauge.limit);
}

/** After a provider refused a request as too long. False when nothing more can go. */
export async function recoverFromOverflow(
  chat: Chat,
  model: Model,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<boolean> {
  const refused = readGauge(chat, model.info, prompt);
  const window = Math.max(refused.used * 0.8, refused.fixed + MIN_ROOM_TOKENS) * refused.scale;
  provenWindows(chat).set(model.info.ref, window);

  const before = chat.log.head;
  await fitContext(chat, model, prompt, signal);
  if (chat.log.head !== before) return true;
  return compact(chat, model, readGauge(chat, model.info, prompt), signal, { keep: 1 });
}

function promptTooLarge({ fixed }: Reading, { info }: Model): UserError {
  return new UserError(
    `The system prompt, instructions and tools take about ${fixed} tokens, which leaves no room in the ` +
      `${info.contextWindow}-token context window of ${info.name}. Raise the window (--context-window or Settings), ` +
      'shorten the instruction files, switch off MCP tools, or choose another model.',
  );
}
