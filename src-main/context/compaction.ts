import type { ChatRecord } from '#shared/records/index.ts';
import type { Exchange } from '#shared/views/context.ts';
import { describeTodos, todosOf } from '#shared/views/todos.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { clipAndSave, saveOutput } from '../chats/saved-output.ts';
import type { Model } from '../providers/model.ts';
import type { Reading } from './gauge.ts';
import { summarise } from './summarise.ts';
import { BYTES_PER_TOKEN, tokensOfExchanges, tokensOfText } from './tokens.ts';

const RECENT_MESSAGES = 6;
/** Shares of the room that the fixed prompt leaves under the limit. */
const SHARES = { recent: 0.5, requests: 0.2, summary: 0.2 };

function roomOf({ limit, fixed, window }: Reading): number {
  return Math.max(limit - fixed, window / 10);
}

/** Six recent messages stay whole where they fit. The last stays even if not, unless its calls alone are too large. */
export function splitAtRecent(
  gauge: Reading,
  messages = RECENT_MESSAGES,
): { older: Exchange[]; recent: Exchange[] } {
  const { exchanges } = gauge.context;
  const room = roomOf(gauge) * SHARES.recent;
  let kept = 0;
  let tokens = 0;
  let cut = exchanges.length;
  for (const exchange of exchanges.toReversed()) {
    tokens += tokensOfExchanges([exchange]);
    const uncuttable = exchange.results.length > 0 ? tokensOfExchanges([{ ...exchange, results: [] }]) : 0;
    if (kept >= messages || (kept > 0 ? tokens : uncuttable) > room) break;
    kept += 1 + exchange.results.length;
    cut--;
  }
  return { older: exchanges.slice(0, cut), recent: exchanges.slice(cut) };
}

/** Replaces the older part of the context with a summary. False when there is no older part. */
export async function compact(
  chat: Chat,
  model: Model,
  gauge: Reading,
  signal: AbortSignal,
  { focus, keepOnlyLast }: { focus?: string; keepOnlyLast?: boolean } = {},
): Promise<boolean> {
  const { older, recent } = splitAtRecent(gauge, keepOnlyLast ? 1 : RECENT_MESSAGES);
  if (older.length === 0) return false;

  const room = roomOf(gauge);
  const digest = await summarise(chat, model, { older, gauge, focus, tokens: room * SHARES.summary }, signal);
  const firstKept = recent[0]?.message.record;
  const covered = chat.branch.slice(0, firstKept && chat.branch.lastIndexOf(firstKept));
  const openTodos = todosOf(chat.branch).filter(({ status }) => status !== 'done');
  const sections = [
    `## The user's requests, word for word\n${await requestsOf(chat, covered, room * SHARES.requests)}`,
    `## The work so far\n${digest}`,
    openTodos.length > 0 && `## Open todos\n${describeTodos(openTodos)}`,
  ];
  const summary = sections.filter(Boolean).join('\n\n');
  chat.append({ type: 'compaction', summary, digest, firstKept: firstKept?.id ?? null });
  return true;
}

/** The latest and the first request come before the rest. What does not fit is saved where the model can read it. */
async function requestsOf(chat: Chat, covered: readonly ChatRecord[], tokens: number): Promise<string> {
  const dropped = new Set<string>();
  for (const record of chat.branch) {
    if (record.type === 'mark') dropped[record.state === 'dropped' ? 'add' : 'delete'](record.target);
  }
  const requests = covered.flatMap((record) =>
    record.type === 'user' && !dropped.has(record.id) ? record.text : [],
  );
  const numbered = requests.map((text, index) => `${index + 1}. ${text}`);
  const [latest = 0, ...earlier] = [...numbered.keys()].reverse();

  const kept = new Map([
    [latest, await clipAndSave(chat, numbered[latest] ?? '', tokens * 2 * BYTES_PER_TOKEN)],
  ]);
  let left = tokens - tokensOfText(kept.get(latest) ?? '');
  for (const index of [...earlier.slice(-1), ...earlier.slice(0, -1)]) {
    const text = numbered[index] ?? '';
    if (tokensOfText(text) > left) continue;
    left -= tokensOfText(text);
    kept.set(index, text);
  }

  const lines = [...kept].sort(([a], [b]) => a - b).map(([, text]) => text);
  const missing = numbered.length - kept.size;
  if (missing > 0) {
    lines.push(
      `[${count(missing, 'more request')} did not fit. All are in ${await saveOutput(chat, numbered.join('\n'))}.]`,
    );
  }
  return lines.join('\n');
}
