import type { TaskRun } from '#shared/contract/tasks.ts';
import { lesserAccess } from '#shared/options.ts';
import { lastOf } from '#shared/views/calls.ts';
import { oneLine } from '#shared/words.ts';
import { sendMessage } from '../agent/turn.ts';
import { trackChanges } from '../changes/checkpoints.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { clip } from '../core/clip.ts';
import type { Engine } from '../core/engine.ts';
import { projectAt } from '../core/project.ts';
import { runChatCommand } from '../permissions/chat-command.ts';
import { nextTime } from './schedule.ts';
import type { Task } from './task-store.ts';

const LONGEST_COMMAND_MS = 60 * 60_000;
/** An approval is awaited for three of the task's intervals, and no longer than this. */
const LONGEST_WAIT_MS = 30 * 60_000;
const LAST_ANSWER_KEPT = 4000;

export type Ending = Pick<TaskRun, 'status' | 'output'>;
export type Progress = (patch: Partial<Ending>) => void;

/** A task keeps one chat, which holds its answers and its checkpoints. */
export function chatFor(engine: Engine, task: Task): Chat {
  const chats = chatsOf(engine);
  let chat: Chat;
  try {
    chat = chats.open(task.chat ?? '');
  } catch {
    // It has none yet, the user deleted it, or another process has it open.
    chat = chats.create(projectAt(engine, task.project));
  }
  const options = {
    ...task.options,
    mode: lesserAccess(task.options.mode, engine.flags.mode ?? 'full-access'),
  };
  if (!chat.live.busy && JSON.stringify(options) !== JSON.stringify(chat.options)) chat.configure(options);
  return chat;
}

export async function perform(chat: Chat, task: Task, progress: Progress): Promise<Ending> {
  if (chat.live.busy) return { status: 'skipped', output: 'Its chat was busy.' };
  const name = (): void => {
    const title = `Task: ${oneLine(task.text, 50)}`;
    if (chat.id !== task.chat && chat.log.title !== title) chat.rename(title);
  };
  if (task.kind === 'prompt') {
    name();
    return runPrompt(chat, task, progress);
  }
  const ending = await runShell(chat, task, progress);
  if (chat.log.saved) name();
  return ending;
}

function runShell(chat: Chat, { text: line, sandboxed }: Task, progress: Progress): Promise<Ending> {
  if (chat.access === 'read-only')
    return Promise.resolve({ status: 'skipped', output: 'Cass was started read-only.' });
  return chat.work(async (stop): Promise<Ending> => {
    let output = '';
    const onOutput = (text: string): void => progress({ output: (output = (output + text).slice(-20_000)) });
    const signal = AbortSignal.any([stop, AbortSignal.timeout(LONGEST_COMMAND_MS)]);
    const command = { line, sandboxed, timeoutSeconds: Infinity, signal, onOutput };
    try {
      const { text, failed } = await trackChanges(chat, line, () => runChatCommand(chat, command), signal);
      return { status: failed ? 'failed' : 'done', output: text };
    } catch (error) {
      if (!signal.aborted) throw error;
      return stop.aborted
        ? { status: 'stopped', output }
        : { status: 'failed', output: `${output}\n[Ended after an hour.]` };
    }
  });
}

async function runPrompt(chat: Chat, { text, schedule }: Task, progress: Progress): Promise<Ending> {
  const now = Date.now();
  const interval = schedule.kind === 'in' ? Infinity : (nextTime(schedule, now) ?? Infinity) - now;
  let expiry: NodeJS.Timeout | undefined;
  let expired = false;
  const expire = (): void => {
    expired = true;
    void chat.cancel();
  };
  const stopListening = chat.engine.listen((event) => {
    const blocked = chat.live.approvals.length > 0;
    if (event.type !== 'chat' || blocked === (expiry !== undefined)) return;
    clearTimeout(expiry);
    expiry = blocked
      ? setTimeout(expire, Math.min(LONGEST_WAIT_MS, Math.max(1000, interval) * 3))
      : undefined;
    progress({ status: blocked ? 'blocked' : 'running' });
  });

  forgetEarlierRuns(chat);
  const briefing =
    'The next message was scheduled earlier, and is due now. If it asks for a reminder, give it.';
  chat.append({
    type: 'briefing',
    title: `Scheduled run at ${new Date(now).toLocaleString()}`,
    text: briefing,
  });
  const outcome = await sendMessage(chat, { text }).finally(stopListening);
  clearTimeout(expiry);
  if (expired) return { status: 'expired', output: 'It needed an approval, and none came in time.' };
  if (outcome === 'cancelled') return { status: 'stopped', output: '' };
  return {
    status: outcome,
    output: lastOf(chat.branch, outcome === 'done' ? 'assistant' : 'notice')?.text ?? '',
  };
}

/** Only the last answer carries over, so that each run costs about what the first did. */
function forgetEarlierRuns(chat: Chat): void {
  const answer = lastOf(chat.branch, 'assistant');
  if (!answer) return;
  const summary = `The last run of this task ended with:\n${clip(answer.text, LAST_ANSWER_KEPT)}`;
  chat.append({ type: 'compaction', summary, digest: summary, firstKept: null });
}
