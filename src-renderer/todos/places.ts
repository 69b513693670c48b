import type { Todo } from '#shared/records/index.ts';
import { TODO_COLUMNS } from '#shared/views/todos.ts';

export const STATUSES = Object.keys(TODO_COLUMNS) as Todo['status'][];

/** In a column: before the card `before`, or else last. */
export interface Place {
  status: Todo['status'];
  before?: string;
}

/** Where an arrow key takes a card. Up and down pass into the next column at either end. */
export function stepFrom(board: Todo[], card: Todo, key: string): Place | undefined {
  const column = board.filter(({ status }) => status === card.status);
  const row = column.indexOf(card);
  const previous = STATUSES[STATUSES.indexOf(card.status) - 1];
  const next = STATUSES[STATUSES.indexOf(card.status) + 1];

  if (key === 'ArrowUp' && row > 0) return { status: card.status, before: column[row - 1]?.id };
  if (key === 'ArrowDown' && row < column.length - 1)
    return { status: card.status, before: column[row + 2]?.id };
  if (key === 'ArrowUp' || key === 'ArrowLeft') return previous && { status: previous };
  if (key !== 'ArrowDown' && key !== 'ArrowRight') return undefined;
  return next && { status: next, before: board.find(({ status }) => status === next)?.id };
}
