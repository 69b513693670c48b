import * as z from 'zod';
import { describeTodos, todosOf } from '#shared/views/todos.ts';
import { defineTool } from '../chats/tool.ts';
import { newTodo, setTodos } from '../planning/todos.ts';

export default defineTool({
  name: 'todos',
  description:
    'Track work of 3+ steps on the board that the user sees. Adds items, or updates those with the same text. Keep one in_progress; mark it done when it is.',
  input: z.object({
    items: z.array(
      z.object({ text: z.string(), status: z.enum(['todo', 'in_progress', 'done', 'removed']) }),
    ),
  }),
  effect: 'chat',
  listing: 'always',
  offered: (chat) => !chat.parent,
  // Items that the call does not name stay as they are, so it cannot undo what the user did meanwhile.
  async run({ items }, { chat }) {
    let board = todosOf(chat.branch);
    for (const { text, status } of items) {
      const index = board.findIndex((todo) => todo.text.toLowerCase() === newTodo(text).text.toLowerCase());
      if (status === 'removed') board = board.filter((_todo, at) => at !== index);
      else if (index < 0) board = [...board, newTodo(text, status)];
      else board = board.map((todo, at) => (at === index ? { ...todo, status } : todo));
    }
    if (items.length > 0) setTodos(chat, board, 'agent');
    const done = board.filter(({ status }) => status === 'done');
    return { text: describeTodos(board), summary: `${done.length} of ${board.length} done` };
  },
});
