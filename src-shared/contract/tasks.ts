import * as z from 'zod';
import { chat, project, request } from './define.ts';

export const runSchema = z.object({
  id: z.string(),
  at: z.number(),
  endedAt: z.number().optional(),
  /** `blocked` waits for an approval, and becomes `expired` if none comes. */
  status: z.enum(['running', 'blocked', 'done', 'failed', 'skipped', 'expired', 'stopped']),
  output: z.string(),
});
export type TaskRun = z.infer<typeof runSchema>;

export interface TaskInfo {
  id: string;
  kind: 'shell' | 'prompt';
  text: string;
  /** "every 5m", "once", "cron 0 9 * * 1". */
  when: string;
  paused: boolean;
  /** Null when it will not run again by itself. */
  nextAt: number | null;
  /** The chat that it runs in, once that holds something. */
  chat?: string;
  /** Newest first. */
  runs: TaskRun[];
}

/** A command that the agent left running, such as a dev server. */
export interface JobInfo {
  id: number;
  command: string;
  startedAt: number;
  /** Absent while it runs. */
  end?: string;
  output: string;
}

const task = { id: z.string().regex(/^\w+$/) };

export const tasksRequests = {
  /** `problems` name the task files that cannot be read. */
  'tasks.list': request({ project }).returns<{ tasks: TaskInfo[]; problems: string[] }>(),
  'tasks.pause': request({ ...task, paused: z.boolean() }),
  'tasks.runNow': request(task),
  'tasks.stop': request(task),
  'tasks.remove': request(task),
  /** Asks the agent to look into a run that failed. */
  'tasks.sendRun': request({ ...task, chat, run: z.string() }),

  'jobs.list': request({ chat }).returns<JobInfo[]>(),
  'jobs.stop': request({ chat, id: z.number() }),
};
