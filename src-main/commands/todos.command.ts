import { join } from 'node:path';
import * as z from 'zod';
import type { Todo } from '#shared/records/index.ts';
import { todoSchema } from '#shared/records/planning.ts';
import { TODO_COLUMNS, todosOf } from '#shared/views/todos.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { newTodo, setTodos } from '../planning/todos.ts';
import { readJsonFile, writeJsonFile } from '../settings/json-file.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { version } from '../settings/schemas.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';
import { splitFirstWord } from './words.ts';

const USAGE = '[add TEXT|start ID|done ID|rm ID|clear|save|load]';

const EDITS = new Map<string, (board: Todo[], rest: string, chat: Chat) => Todo[]>([
  ['add', (board, text) => [...board, newTodo(text)]],
  ['start', (board, id) => withStatus(board, id, 'in_progress')],
  ['done', (board, id) => withStatus(board, id, 'done')],
  ['rm', (board, id) => board.toSpliced(board.indexOf(find(board, id)), 1)],
  ['clear', (board) => board.filter(({ status }) => status !== 'done')],
  ['load', (board, _rest, chat) => withSaved(board, chat)],
]);

export default {
  name: 'todos',
  usage: USAGE,
  summary: 'Show or change the todo board',
  suggest(chat, args) {
    const [verb] = splitFirstWord(args);
    if (!['start', 'done', 'rm'].includes(verb))
      return [...EDITS.keys(), 'save'].map((word) => ({ args: `${word} ` }));
    return todosOf(chat.branch).map(({ id, text }) => ({ args: `${verb} ${id}`, detail: text }));
  },
  run(chat, args) {
    const [verb, rest] = splitFirstWord(args);
    if (verb === 'save') {
      const todos = todosOf(chat.branch);
      if (todos.length === 0)
        throw new UserError('The board is empty, so nothing was saved. /todos load brings back a saved one.');
      writeJsonFile(join(ensureCassFolder(chat.project.origin), 'todos.json'), { version: 1, todos });
      return { text: 'Saved the board to `.cass/todos.json`.' };
    }
    const edit = EDITS.get(verb);
    if (verb && !edit) throw new UserError(`Use /todos ${USAGE}.`);
    if (edit) setTodos(chat, edit(todosOf(chat.branch), rest, chat), 'user');

    const rows = todosOf(chat.branch).map(({ id, text, status }) => [
      `\`${id}\``,
      TODO_COLUMNS[status],
      plain(text),
    ]);
    const text =
      rows.length > 0
        ? table(['Id', 'Status', 'Todo'], rows)
        : 'The board is empty. `/todos add TEXT` adds to it.';
    return { text, action: { type: 'show-pane', pane: 'todos' } };
  },
} satisfies Command;

function find(board: Todo[], wanted: string): Todo {
  const text = wanted.toLowerCase();
  const todo =
    board.find((item) => [item.id, item.text.toLowerCase()].includes(text)) ?? board[Number(text) - 1];
  if (!todo) throw new UserError(`There is no todo "${wanted}". /todos lists their ids.`);
  return todo;
}

function withStatus(board: Todo[], id: string, status: Todo['status']): Todo[] {
  const todo = find(board, id);
  return board.with(board.indexOf(todo), { ...todo, status });
}

/** Saved todos replace their namesakes on the board, and the rest of the board stays. */
function withSaved(board: Todo[], { project }: Chat): Todo[] {
  const schema = z.object({ version: version().optional(), todos: z.array(todoSchema) });
  const file = readJsonFile(join(project.origin.root, '.cass', 'todos.json'), schema);
  if (!file) throw new UserError('There is no .cass/todos.json. /todos save writes one.');
  const saved = file.todos.map(({ id, text, status }) => ({ ...newTodo(text, status), id }));
  return [...new Map([...board, ...saved].map((todo) => [todo.id, todo])).values()];
}
