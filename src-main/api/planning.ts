import type { planningRequests } from '#shared/contract/planning.ts';
import type { Todo } from '#shared/records/index.ts';
import { cardsOf, moveTodo, todosOf } from '#shared/views/todos.ts';
import { sendMessage } from '../agent/turn.ts';
import type { Chat } from '../chats/chat.ts';
import { adoptPlan } from '../planning/plans.ts';
import { newTodo, setTodos } from '../planning/todos.ts';
import type { Handlers } from './handlers.ts';

function change(chat: Chat, edit: (board: Todo[]) => Todo[]): void {
  setTodos(chat, edit(todosOf(chat.branch)), 'user');
}

export const planningHandlers: Handlers<typeof planningRequests> = {
  'todos.list': ({ chat }, caller) => cardsOf(caller.chat(chat).branch),
  'todos.add': ({ chat, text }, caller) => change(caller.chat(chat), (board) => [...board, newTodo(text)]),
  'todos.edit': ({ chat, id, text }, caller) =>
    change(caller.chat(chat), (board) =>
      board.map((todo) => (todo.id === id ? { ...todo, text: newTodo(text).text } : todo)),
    ),
  'todos.move': ({ chat, ...move }, caller) => change(caller.chat(chat), (board) => moveTodo(board, move)),
  'todos.remove': ({ chat, ids }, caller) =>
    change(caller.chat(chat), (board) => board.filter(({ id }) => !ids.includes(id))),
  'plan.execute'({ chat: id, text }, caller) {
    const chat = caller.chat(id);
    chat.assertIdle();
    void sendMessage(chat, { text: adoptPlan(chat, text) });
  },
};
