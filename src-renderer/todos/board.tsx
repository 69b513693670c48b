import {
  closestCorners,
  DndContext,
  DragOverlay,
  PointerSensor,
  pointerWithin,
  useDroppable,
  useSensor,
  useSensors,
  type CollisionDetection,
  type DragMoveEvent,
} from '@dnd-kit/core';
import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import type { Todo } from '#shared/records/index.ts';
import { moveTodo, TODO_COLUMNS, type TodoCard } from '#shared/views/todos.ts';
import { fire } from '../engine/index.ts';
import { queryClient } from '../engine/requests.ts';
import { Button } from '../ui/index.ts';
import { Card, CardFace } from './card.tsx';
import { stepFrom, STATUSES, type Place } from './places.ts';

/** A card under the pointer beats the column that holds it. */
const detect: CollisionDetection = (input) => {
  const hits = pointerWithin(input);
  const cards = hits.filter(({ id }) => !(id in TODO_COLUMNS));
  return cards.length > 0 ? cards : hits.length > 0 ? hits : closestCorners(input);
};

export function Board({ chat, cards }: { chat: string; cards: TodoCard[] }): ReactNode {
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 4 } }));
  const [drag, setDrag] = useState<{ card: TodoCard; place?: Place }>();
  const [moved, setMoved] = useState<{ id: string; said: string }>();

  const move = (card: TodoCard, place: Place): void => {
    queryClient.setQueryData(['todos.list', { chat }], moveTodo(cards, { id: card.id, ...place }));
    fire('todos.move', { chat, id: card.id, ...place });
    setMoved({ id: card.id, said: `Moved "${card.text}" in ${TODO_COLUMNS[place.status]}.` });
  };
  const track = ({ active, over }: DragMoveEvent): void => {
    const card = cards.find(({ id }) => id === active.id);
    const target = cards.find(({ id }) => id === over?.id);
    if (!card) return;
    if (!over || target === card) return setDrag({ card });
    if (!target) return setDrag({ card, place: { status: over.id as Todo['status'] } });
    const below = (active.rect.current.translated?.top ?? 0) > over.rect.top;
    const column = cards.filter((other) => other.status === target.status && other !== card);
    setDrag({
      card,
      place: { status: target.status, before: column[column.indexOf(target) + Number(below)]?.id },
    });
  };

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={detect}
      accessibility={{ screenReaderInstructions: { draggable: 'Arrow keys move this card.' } }}
      onDragMove={track}
      onDragOver={track}
      onDragCancel={() => setDrag(undefined)}
      onDragEnd={() => {
        if (drag?.place) move(drag.card, drag.place);
        setDrag(undefined);
      }}
    >
      <div className="@container min-h-0 flex-1 overflow-y-auto">
        <div className="grid gap-3 p-3 @2xl:grid-cols-3 @2xl:items-start">
          {STATUSES.map((status) => {
            const column = cards.filter((card) => card.status === status);
            const target = drag?.place?.status === status ? drag.place : undefined;
            return (
              <Column key={status} chat={chat} status={status} cards={column} target={target}>
                {column.map((card) => (
                  <Card
                    key={card.id}
                    chat={chat}
                    card={card}
                    dropsAbove={target?.before === card.id}
                    takesFocus={moved?.id === card.id}
                    onMove={(place) => move(card, place)}
                    placeFor={(key) => stepFrom(cards, card, key)}
                  />
                ))}
              </Column>
            );
          })}
        </div>
      </div>
      <DragOverlay dropAnimation={null}>{drag && <CardFace card={drag.card} />}</DragOverlay>
      <output className="sr-only">{moved?.said}</output>
    </DndContext>
  );
}

interface ColumnProps {
  chat: string;
  status: Todo['status'];
  cards: TodoCard[];
  /** Where the dragged card would land, if that is in this column. */
  target?: Place;
  children: ReactNode;
}

function Column({ chat, status, cards, target, children }: ColumnProps): ReactNode {
  const { setNodeRef } = useDroppable({ id: status });
  return (
    <section
      ref={setNodeRef}
      aria-label={TODO_COLUMNS[status]}
      className={clsx('min-w-0 rounded-xl p-1.5 transition-colors', target ? 'bg-accent-soft' : 'bg-sunken')}
    >
      <header className="flex h-7 items-center gap-2 pl-2 text-xs font-medium text-muted">
        {TODO_COLUMNS[status]}
        <span className="flex-1 font-normal text-faint tabular-nums">{cards.length}</span>
        {status === 'done' && cards.length > 0 && (
          <Button
            variant="quiet"
            size="sm"
            onClick={() => fire('todos.remove', { chat, ids: cards.map(({ id }) => id) })}
          >
            Clear
          </Button>
        )}
      </header>
      <ul className="flex min-h-2 flex-col gap-1.5">{children}</ul>
    </section>
  );
}
