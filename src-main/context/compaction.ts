import type { ChatRecord } from '#shared/records/index.ts';
import type { Exchange } from '#shared/views/context.ts';
import { describeTodos, todosOf } from '#shared/views/todos.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { clipAndSave, saveOutput } from '../chats/saved-output.ts';
import type { Model } from '../providers/model.ts';
import type { Reading } from './gauge.ts';
import { summarise } from './summarise.ts';
import { lengthFor, sum, tokensOfEntry, tokensOfExchanges, tokensOfText } from './tokens.ts';

export const RECENT_MESSAGES = 6;
/** Shares of the room that the fixed prompt leaves under the limit. */
const SHARES = { recent: 0.5, summary: 0.2, todos: 0.2, fewestRequests: 0.2, mostRequests: 0.4, all: 0.8 };

function roomOf({ limit, fixed, window }: Reading): number {
  return Math.max(limit - fixed, window / 10);
}

/** This many recent `messages` stay whole where they fit. The last stays even if not, unless it is a reply that is itself too large. */
export function splitAtRecent(gauge: Reading, messages: number): { older: Exchange[]; recent: Exchange[] } {
  const { exchanges } = gauge.context;
  const room = roomOf(gauge) * SHARES.recent;
  let kept = 0;
  let tokens = 0;
  let cut = exchanges.length;
  for (const exchange of exchanges.toReversed()) {
    tokens += tokensOfExchanges([exchange]);
    const uncuttable = exchange.message.record.type === 'assistant' ? tokensOfEntry(exchange.message) : 0;
    if (kept >= messages || (kept > 0 ? tokens : uncuttable) > room) break;
    kept += 1 + exchange.results.length;
    cut--;
  }
  return { older: exchanges.slice(0, cut), recent: exchanges.slice(cut) };
}

/** Replaces the older part of the context with a summary. False when there is nothing to replace. */
export async function compact(
  chat: Chat,
  model: Model,
  gauge: Reading,
  signal: AbortSignal,
  { focus, keep }: { focus?: string; keep: number },
): Promise<boolean> {
  const { older, recent } = splitAtRecent(gauge, keep);
  const { compaction, pinned } = gauge.context;
  const room = roomOf(gauge);
  // A summary that was made for a larger window must be made again.
  if (older.length === 0 && tokensOfText(compaction?.summary ?? '') <= room) return false;

  const digest = await summarise(chat, model, { older, gauge, focus, tokens: room * SHARES.summary }, signal);
  const firstKept = recent[0]?.message.record;
  const covered = chat.branch.slice(0, firstKept && chat.branch.lastIndexOf(firstKept));
  const openTodos = todosOf(chat.branch).filter(({ status }) => status !== 'done');
  const board = describeTodos(openTodos);
  const todos = await clipAndSave(chat, board, lengthFor(room * SHARES.todos, board));
  const taken = tokensOfText(digest + todos) + sum(pinned, tokensOfEntry) + tokensOfExchanges(recent);
  const spare = Math.min(room * SHARES.all - taken, room * SHARES.mostRequests);
  const requests = await requestsOf(chat, covered, Math.max(spare, room * SHARES.fewestRequests), room);
  const sections = [
    `## The user's requests, word for word\n${requests}`,
    `## The work so far\n${digest}`,
    openTodos.length > 0 && `## Open todos\n${todos}`,
  ];
  const summary = sections.filter(Boolean).join('\n\n');
  chat.append({ type: 'compaction', summary, digest, firstKept: firstKept?.id ?? null });
  return true;
}

/** The latest and the first request come before the rest. What does not fit is saved where the model can read it. */
async function requestsOf(
  chat: Chat,
  covered: readonly ChatRecord[],
  tokens: number,
  room: number,
): Promise<string> {
  const dropped = new Set<string>();
  for (const record of chat.branch) {
    if (record.type === 'mark') dropped[record.state === 'dropped' ? 'add' : 'delete'](record.target);
  }
  const requests = covered.flatMap((record) =>
    record.type === 'user' && !dropped.has(record.id) ? record.text : [],
  );
  const numbered = requests.map((text, index) => `${index + 1}. ${text}`);
  const [latest = 0, ...earlier] = [...numbered.keys()].reverse();

  const last = numbered[latest] ?? '';
  const kept = new Map([
    [latest, await clipAndSave(chat, last, lengthFor(room * SHARES.mostRequests, last))],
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
