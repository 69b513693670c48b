import * as z from 'zod';
import { todoSchema } from '../records/planning.ts';
import type { TodoCard } from '../views/todos.ts';
import { chat, request } from './define.ts';

const id = z.string();

export const planningRequests = {
  'todos.list': request({ chat }).returns<TodoCard[]>(),
  'todos.add': request({ chat, text: z.string() }),
  'todos.edit': request({ chat, id, text: z.string() }),
  /** Puts the card in a column: before the card `before`, or else last. */
  'todos.move': request({ chat, id, status: todoSchema.shape.status, before: id.optional() }),
  'todos.remove': request({ chat, ids: z.array(id) }),
  'plan.execute': request({ chat, text: z.string().min(1) }),
};
