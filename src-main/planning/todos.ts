import type { Todo } from '#shared/records/index.ts';
import { BOARD_CHANGED, describeTodos } from '#shared/views/todos.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';

export const MAX_TODOS = 200;
const MAX_TEXT = 500;

export function newTodo(text: string, status: Todo['status'] = 'todo'): Todo {
  if (!text.trim()) throw new UserError('A todo needs some text.');
  return { id: newId().slice(0, 6), text: oneLine(text, MAX_TEXT), status };
}

/** The model learns of the user's changes on its next step. */
export function setTodos(chat: Chat, items: Todo[], by: 'agent' | 'user'): void {
  if (items.length > MAX_TODOS)
    throw new UserError(`The board holds at most ${MAX_TODOS} todos. Clear those that are done.`);
  chat.append({ type: 'todos', items });
  if (by === 'user') chat.append({ type: 'briefing', title: BOARD_CHANGED, text: describeTodos(items) });
}
