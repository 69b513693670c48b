import type { TurnOutcome } from '../agent/turn.ts';
import { messageOf } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'schedule',
  usage: 'every|in|cron WHEN shell|prompt TEXT',
  summary: 'Run a command or a prompt later, or again and again',
  suggest: () => [
    { args: 'every 5m shell ', detail: 'Repeat a command' },
    { args: 'in 30m prompt ', detail: 'Ask once, later' },
    { args: 'cron 0 9 * * 1-5 prompt ', detail: 'Weekdays at nine' },
  ],
  async run(chat, args) {
    const { parseTaskRequest, describeSchedule } = await import('../scheduler/schedule.ts');
    const { createTask } = await import('../scheduler/create-task.ts');
    // The composer is free again while a command waits for its approval.
    const outcome = createTask(chat, parseTaskRequest(args)).then(
      ({ id, schedule, nextAt }): TurnOutcome => {
        const first = new Date(nextAt ?? 0).toLocaleString();
        const where =
          chat.project === chat.project.origin ? '' : ", in the project's folder and not this worktree";
        const text = `Scheduled \`${id}\`, ${describeSchedule(schedule).replaceAll('*', String.raw`\*`)}, starting ${first}. Tasks run while Cass is open${where}.`;
        chat.append({ type: 'notice', level: 'info', title: '/schedule', text, markdown: true });
        return 'done';
      },
      (error: unknown): TurnOutcome => {
        chat.append({ type: 'notice', level: 'error', text: messageOf(error) });
        return 'failed';
      },
    );
    return { outcome, action: { type: 'show-pane', pane: 'tasks' } };
  },
} satisfies Command;
