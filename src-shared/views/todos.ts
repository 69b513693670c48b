import type { ChatRecord, Todo } from '../records/index.ts';
import { oneLine } from '../words.ts';
import { lastOf } from './calls.ts';

export const TODO_COLUMNS: Record<Todo['status'], string> = {
  todo: 'To do',
  in_progress: 'In progress',
  done: 'Done',
};

/** The title of the briefing that gives the model the board. */
export const BOARD_CHANGED = 'Todo board changed';

/** Something that happened while a card was in progress. */
export interface TrailStep {
  kind: 'turn' | 'change';
  record: string;
  label: string;
}

export interface TodoCard extends Todo {
  trail: TrailStep[];
}

export function todosOf(branch: readonly ChatRecord[]): Todo[] {
  return lastOf(branch, 'todos')?.items ?? [];
}

export function cardsOf(branch: readonly ChatRecord[]): TodoCard[] {
  const cards = todosOf(branch).map((todo): TodoCard => ({ ...todo, trail: [] }));
  let active: TodoCard[] = [];
  let request = '';
  const seenInTurn = new Set<TodoCard>();
  for (const record of branch) {
    if (record.type === 'todos') {
      const ids = new Set(record.items.filter(({ status }) => status === 'in_progress').map(({ id }) => id));
      active = cards.filter(({ id }) => ids.has(id));
    } else if (record.type === 'user') {
      request = oneLine(record.text);
      seenInTurn.clear();
    }
    for (const card of active) {
      if (record.type === 'checkpoint')
        card.trail.push({ kind: 'change', record: record.id, label: record.label });
      if (record.type !== 'assistant' || seenInTurn.has(card)) continue;
      seenInTurn.add(card);
      card.trail.push({ kind: 'turn', record: record.id, label: request });
    }
  }
  return cards;
}

export function moveTodo<Item extends Todo>(
  board: Item[],
  { id, status, before }: Pick<Todo, 'id' | 'status'> & { before?: string },
): Item[] {
  const moved = board.find((todo) => todo.id === id);
  if (!moved) return board;
  const rest = board.filter((todo) => todo !== moved);
  const index = rest.findIndex((todo) => todo.id === before);
  return rest.toSpliced(index < 0 ? rest.length : index, 0, { ...moved, status });
}

/** The board as the model reads it. */
export function describeTodos(todos: Todo[]): string {
  return todos.map(({ status, text }) => `- [${status}] ${text}`).join('\n') || 'The board is empty.';
}
