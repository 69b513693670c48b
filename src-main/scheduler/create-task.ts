import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { permit } from '../permissions/permit.ts';
import { planConfinement } from '../permissions/sandbox/confinement.ts';
import shellTool from '../tools/shell.tool.ts';
import { nextTime, type TaskRequest } from './schedule.ts';
import { taskStoreOf, type Task } from './task-store.ts';

const MAX_TASKS = 100;

/** A command is approved here, once, as if the chat were about to run it. */
export async function createTask(chat: Chat, request: TaskRequest): Promise<Task> {
  const store = taskStoreOf(chat.engine);
  const project = chat.project.origin.root;
  if (store.all.filter((task) => task.project === project).length >= MAX_TASKS)
    throw new UserError(`This project already has ${MAX_TASKS} tasks. Remove some with /tasks rm.`);
  const sandboxed = request.kind === 'shell' && (await approve(chat, request.text));
  const now = Date.now();
  const task: Task = {
    ...request,
    version: 1,
    id: newId().slice(0, 6),
    project,
    createdAt: now,
    options: { ...chat.options, mode: chat.access, plan: false },
    sandboxed,
    paused: false,
    nextAt: nextTime(request.schedule, now),
    runs: [],
  };
  store.add(task);
  return task;
}

/** Gives whether the command must run in the sandbox. */
async function approve(chat: Chat, command: string): Promise<boolean> {
  if (chat.access === 'read-only')
    throw new UserError('A read-only chat cannot schedule a command. Change the mode first.');
  const input = { command };
  const asking = new AbortController();
  const disown = chat.onClose(() => asking.abort());
  const verdict = await permit(chat, shellTool, input, asking.signal).finally(disown);
  if (verdict.allowed) return (await planConfinement(chat, input)) === 'sandbox';
  throw new UserError(
    `Nothing was scheduled, since the command was not allowed.${chat.engine.interactive ? '' : ' Add --yes to approve it.'}`,
  );
}
