import type { ChatRecord, ToolCall } from '#shared/records/index.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';

const REPEATS = 3;

/** Stops a model that keeps sending one failing call, unless the user says to go on. */
export async function mayKeepTrying(chat: Chat, signal: AbortSignal): Promise<boolean> {
  const { call, times } = repeatedFailure(chat.branch);
  if (!call || times % REPEATS !== 0 || chat.live.queue.length > 0) return true;

  const detail = `${call.name} ${oneLine(call.arguments, 200)} has failed ${times} times in a row.`;
  if (chat.engine.interactive) {
    const title = 'The model is repeating a failing call';
    const answer = await chat.ask({ kind: 'confirm', title, detail, yes: 'Keep going', no: 'Stop' }, signal);
    if (answer.approved) return true;
  }
  chat.append({
    type: 'notice',
    level: 'warning',
    text: `Stopped: ${detail} Tell the model what to try instead.`,
  });
  return false;
}

/** Counts the latest steps in which one and the same call failed. An edit in between is progress. */
function repeatedFailure(branch: readonly ChatRecord[]): { call?: ToolCall; times: number } {
  const failed = new Set<string>();
  let repeated: ToolCall[] | undefined;
  let times = 0;
  for (let index = branch.length - 1; index >= 0; index--) {
    const record = branch[index];
    if (record?.type === 'user') break;
    if (record?.type === 'checkpoint' && record.kind === 'edit') break;
    if (record?.type === 'result' && record.status !== 'ok') failed.add(record.call);
    if (record?.type !== 'assistant') continue;
    const failing = record.calls.filter(({ id }) => failed.has(id));
    const again = (repeated ?? failing).filter((call) =>
      failing.some((other) => other.name === call.name && other.arguments === call.arguments),
    );
    if (again.length === 0) break;
    repeated = again;
    times++;
  }
  return { call: repeated?.[0], times };
}
