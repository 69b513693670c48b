import type { TaskInfo } from '#shared/contract/tasks.ts';
import { count, oneLine } from '#shared/words.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';
import { splitFirstWord } from './words.ts';

export default {
  name: 'tasks',
  usage: '[rm ID|clear]',
  summary: "List or remove this project's scheduled tasks",
  async suggest({ engine, project }) {
    const tasks = (await import('../scheduler/scheduler.ts')).schedulerOf(engine).list(project);
    return [...tasks.map(({ id, text }) => ({ args: `rm ${id}`, detail: oneLine(text) })), { args: 'clear' }];
  },
  async run({ engine, project }, args) {
    const scheduler = (await import('../scheduler/scheduler.ts')).schedulerOf(engine);
    const { problems } = (await import('../scheduler/task-store.ts')).taskStoreOf(engine);
    await scheduler.tidy();
    const tasks = scheduler.list(project);
    const [verb, id] = splitFirstWord(args);
    if (!verb) {
      const listing =
        tasks.length > 0
          ? table(['Id', 'When', 'Task', 'Next', 'Last run'], tasks.map(rowOf))
          : 'No tasks. `/schedule` adds one.';
      return {
        text: [listing, ...problems.map(plain)].join('\n\n'),
        action: { type: 'show-pane', pane: 'tasks' },
      };
    }

    if (verb !== 'rm' && verb !== 'clear') throw new UserError('Use /tasks, /tasks rm ID or /tasks clear.');
    const doomed = tasks.filter((task) => verb === 'clear' || task.id === id.toLowerCase());
    if (verb === 'rm' && doomed.length === 0)
      throw new UserError(`There is no task "${id}". /tasks lists their ids.`);
    for (const task of doomed) await scheduler.remove(task.id);
    return { text: `Removed ${count(doomed.length, 'task')}.` };
  },
} satisfies Command;

function rowOf({ id, when, kind, text, paused, nextAt, runs }: TaskInfo): string[] {
  const next = paused ? 'paused' : nextAt === null ? 'never' : new Date(nextAt).toLocaleString();
  return [`\`${id}\``, ...[when, `${kind}: ${oneLine(text)}`, next, runs[0]?.status ?? 'none'].map(plain)];
}
