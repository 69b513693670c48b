import clsx from 'clsx';
import { ChevronRight, CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BranchRow, Entry, EntryRow, TimelineRow } from '#shared/views/timeline.ts';
import { count } from '#shared/words.ts';
import { Badge, withoutMarkup } from '../ui/index.ts';
import { Lanes } from './lanes.tsx';

export const KIND_NAMES: Record<Entry['kind'], string> = {
  user: 'Your message',
  assistant: 'Answer',
  call: 'Tool call',
  result: 'Tool result',
  checkpoint: 'Checkpoint',
  restore: 'Restore',
};

const STYLES: Record<Entry['kind'], string> = {
  user: 'font-medium',
  assistant: 'text-muted',
  call: 'text-xs text-faint',
  result: 'text-xs text-faint',
  checkpoint: 'text-xs',
  restore: 'text-xs',
};

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

function formatWhen(at: number): string {
  return (DAY.format(at) === DAY.format() ? TIME : DAY).format(at);
}

export function textOf(row: TimelineRow): string {
  if (row.type === 'branch') return withoutMarkup(row.title);
  return row.entry.kind === 'assistant' ? withoutMarkup(row.entry.text) : row.entry.text;
}

interface RowProps {
  id: string;
  row: TimelineRow;
  isSelected: boolean;
  /** The chat goes on from here. */
  isHead: boolean;
  onClick: () => void;
}

export function Row({ id, row, isSelected, isHead, onClick }: RowProps): ReactNode {
  return (
    <div
      id={id}
      role="treeitem"
      aria-level={row.type === 'branch' ? row.lane : row.lane + 1}
      aria-selected={isSelected}
      aria-expanded={row.type === 'branch' ? row.open : undefined}
      onClick={onClick}
      className={clsx(
        'flex h-7 cursor-default items-center gap-2 rounded-md pr-2 pl-1.5 select-none',
        isSelected
          ? 'bg-selected -outline-offset-2 outline-accent group-focus-visible:outline-2'
          : 'hover:bg-hover',
      )}
    >
      <Lanes row={row} />
      {row.type === 'branch' ? <Branch row={row} /> : <EntryText row={row} />}
      {isHead && <Badge tone="accent">now</Badge>}
    </div>
  );
}

function Branch({ row }: { row: BranchRow }): ReactNode {
  const { messages, checkpoints, open } = row;
  return (
    <>
      <ChevronRight size={12} className={clsx('-mx-1 text-faint', open && 'rotate-90')} />
      <span className="min-w-0 flex-1 truncate text-muted">
        <span className="sr-only">Branch: </span>
        {textOf(row)}
      </span>
      {checkpoints > 0 && <Badge tone="success">{count(checkpoints, 'checkpoint')}</Badge>}
      <Badge>{count(messages, 'message')}</Badge>
    </>
  );
}

function EntryText({ row }: { row: EntryRow }): ReactNode {
  const { kind, failed, files } = row.entry;
  return (
    <>
      {kind === 'result' && <CornerDownRight size={12} className="-mr-0.5 text-faint" />}
      <span className={clsx('min-w-0 flex-1 truncate', failed ? 'text-xs text-danger' : STYLES[kind])}>
        <span className="sr-only">{KIND_NAMES[kind]}: </span>
        {textOf(row)}
      </span>
      {files !== undefined && (
        <Badge tone={kind === 'restore' ? 'warning' : 'success'}>{count(files, 'file')}</Badge>
      )}
      {kind === 'user' && (
        <span className="shrink-0 text-2xs text-faint tabular-nums">{formatWhen(row.node.at)}</span>
      )}
    </>
  );
}
