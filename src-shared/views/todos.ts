import type { ChatRecord, Todo } from '../records/index.ts';
import { lastOf } from './calls.ts';

export function todosOf(branch: readonly ChatRecord[]): Todo[] {
  return lastOf(branch, 'todos')?.items ?? [];
}

/** The board as the model reads it. */
export function describeTodos(todos: Todo[]): string {
  return todos.map(({ status, text }) => `- [${status}] ${text}`).join('\n') || 'The board is empty.';
}
