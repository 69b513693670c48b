import type { tasksRequests } from '#shared/contract/tasks.ts';
import { sendMessage } from '../agent/turn.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { describeEnd } from '../permissions/chat-command.ts';
import { schedulerOf } from '../scheduler/scheduler.ts';
import { taskStoreOf } from '../scheduler/task-store.ts';
import { jobsOf } from '../workspace/processes/jobs.ts';
import type { Handlers } from './handlers.ts';

const JOB_OUTPUT_SHOWN = 8000;

const followJobs = perOwner((project: Project) =>
  jobsOf(project).onChange(() => project.engine.invalidate('jobs.list', project.origin.root)),
);

export const tasksHandlers: Handlers<typeof tasksRequests> = {
  'tasks.list': ({ project }, caller) => ({
    tasks: schedulerOf(caller.engine).list(caller.project(project)),
    problems: taskStoreOf(caller.engine).problems,
  }),
  'tasks.pause': ({ id, paused }, { engine }) => schedulerOf(engine).pause(id, paused),
  'tasks.runNow': ({ id }, { engine }) => schedulerOf(engine).runNow(id),
  'tasks.stop': ({ id }, { engine }) => schedulerOf(engine).stop(id),
  'tasks.remove': ({ id }, { engine }) => schedulerOf(engine).remove(id),
  'tasks.sendRun'({ id, chat: chatId, run: runId }, caller) {
    const chat = caller.chat(chatId);
    const task = schedulerOf(caller.engine)
      .list(chat.project)
      .find((candidate) => candidate.id === id);
    const run = task?.runs.find((candidate) => candidate.id === runId);
    if (!task || !run) throw new UserError('That run is no longer kept. Run the task again.');
    const text = `This scheduled task failed. Find out why, and fix it:\n${task.text}`;
    void sendMessage(chat, { text, attachments: [{ name: 'Task output', text: run.output }] });
  },

  'jobs.list'({ chat }, caller) {
    const { project } = caller.chat(chat);
    followJobs(project);
    return jobsOf(project)
      .list()
      .map(({ id, startedAt, running }) => ({
        id,
        startedAt,
        command: running.command,
        end: running.alive ? undefined : describeEnd(running),
        output: running.output.text.slice(-JOB_OUTPUT_SHOWN),
      }))
      .reverse();
  },
  async 'jobs.stop'({ chat, id }, caller) {
    const jobs = jobsOf(caller.chat(chat).project).list();
    await jobs.find((job) => job.id === id)?.running.stop();
  },
};
