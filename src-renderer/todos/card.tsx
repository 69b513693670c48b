import { useDraggable, useDroppable } from '@dnd-kit/core';
import clsx from 'clsx';
import {
  Circle,
  CircleCheck,
  CircleDot,
  Ellipsis,
  FileDiff,
  MessageSquare,
  Pencil,
  Trash2,
} from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { TODO_COLUMNS, type TodoCard } from '#shared/views/todos.ts';
import { count } from '#shared/words.ts';
import { fire } from '../engine/index.ts';
import { Button, IconButton, Menu, TextField } from '../ui/index.ts';
import { revealRecord } from '../window/window-store.ts';
import { STATUSES, type Place } from './places.ts';

const LOOKS = {
  todo: { icon: Circle, colour: 'text-faint' },
  in_progress: { icon: CircleDot, colour: 'text-accent' },
  done: { icon: CircleCheck, colour: 'text-success' },
};
const BOX = 'rounded-lg border bg-raised';

interface CardProps {
  chat: string;
  card: TodoCard;
  dropsAbove: boolean;
  /** A card that changes column is mounted anew, and would lose the keyboard. */
  takesFocus: boolean;
  placeFor: (key: string) => Place | undefined;
  onMove: (place: Place) => void;
}

export function Card({ chat, card, dropsAbove, takesFocus, placeFor, onMove }: CardProps): ReactNode {
  const { id, text, status } = card;
  const { attributes, listeners, setNodeRef, isDragging } = useDraggable({ id });
  const drop = useDroppable({ id });
  const handle = useRef<HTMLButtonElement>(null);
  const [editing, setEditing] = useState(false);
  useEffect(() => {
    if (takesFocus && !editing && document.activeElement === document.body) handle.current?.focus();
  });

  const remove = (): void => fire('todos.remove', { chat, ids: [id] });
  const onKeyDown = (event: KeyboardEvent): void => {
    const place = placeFor(event.key);
    if (place) onMove(place);
    else if (event.key === 'Enter') setEditing(true);
    else if (event.key === 'Delete' || event.key === 'Backspace') remove();
    else return;
    event.preventDefault();
  };
  const finishEditing = (edited?: string): void => {
    if (edited?.trim() && edited !== text) fire('todos.edit', { chat, id, text: edited });
    setEditing(false);
  };

  return (
    <li
      ref={(node) => {
        setNodeRef(node);
        drop.setNodeRef(node);
      }}
      className={clsx(BOX, 'group relative', isDragging && 'opacity-40')}
    >
      {dropsAbove && <div className="absolute inset-x-1 -top-1.25 h-0.5 rounded-full bg-accent" />}
      {editing ? (
        <TextField
          label="Todo text"
          hideLabel
          autoFocus
          defaultValue={text}
          className="p-0.5"
          onBlur={(event) => finishEditing(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === 'Escape') event.currentTarget.value = text;
            if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
            event.preventDefault();
            event.stopPropagation();
            event.currentTarget.blur();
          }}
        />
      ) : (
        <button
          ref={handle}
          type="button"
          {...attributes}
          {...listeners}
          onKeyDown={onKeyDown}
          onDoubleClick={() => setEditing(true)}
          className="w-full cursor-grab touch-none rounded-lg pr-6"
        >
          <Text card={card} />
        </button>
      )}
      <Trail card={card} />
      {!editing && (
        <Menu
          align="end"
          trigger={
            <IconButton
              size="sm"
              icon={Ellipsis}
              label="Card actions"
              className="absolute top-1.5 right-1.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 data-[state=open]:opacity-100"
            />
          }
          items={[
            ...STATUSES.map((to) => ({
              label: TODO_COLUMNS[to],
              icon: LOOKS[to].icon,
              checked: to === status,
              onSelect: () => onMove({ status: to }),
            })),
            'separator',
            {
              label: 'Edit',
              icon: Pencil,
              shortcut: 'Enter',
              onSelect: () => setTimeout(() => setEditing(true)),
            },
            { label: 'Delete', icon: Trash2, shortcut: 'Delete', danger: true, onSelect: remove },
          ]}
        />
      )}
    </li>
  );
}

/** The card as it follows the pointer. */
export function CardFace({ card }: { card: TodoCard }): ReactNode {
  return (
    <div className={clsx(BOX, 'cursor-grabbing shadow-pop')}>
      <Text card={card} />
    </div>
  );
}

function Text({ card: { text, status } }: { card: TodoCard }): ReactNode {
  const { icon: Icon, colour } = LOOKS[status];
  return (
    <span
      className={clsx('flex gap-2 px-2.5 py-2 text-left wrap-anywhere', status === 'done' && 'text-muted')}
    >
      <Icon size={14} className={clsx('mt-0.75 shrink-0', colour)} />
      {text}
    </span>
  );
}

/** Leads to the turns and changes made while the card was in progress. */
function Trail({ card: { trail } }: { card: TodoCard }): ReactNode {
  if (trail.length === 0) return null;
  const changes = trail.filter(({ kind }) => kind === 'change').length;
  return (
    <Menu
      heading="While in progress"
      trigger={
        <Button variant="quiet" size="sm" className="-mt-1.5 mb-1 ml-6 h-6! font-normal">
          {count(trail.length - changes, 'turn')}
          {changes > 0 && ` · ${count(changes, 'change')}`}
        </Button>
      }
      items={trail.map(({ kind, record, label }) => ({
        label,
        icon: kind === 'turn' ? MessageSquare : FileDiff,
        onSelect: () => revealRecord(record),
      }))}
    />
  );
}
