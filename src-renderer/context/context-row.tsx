import clsx from 'clsx';
import { EyeOff, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContextItem } from '#shared/contract/context.ts';
import { fire } from '../engine/index.ts';
import { Badge, IconButton, withoutMarkup } from '../ui/index.ts';
import { revealRecord } from '../window/window-store.ts';
import { formatTokens } from './format.ts';
import { KINDS } from './kinds.ts';

const MARKS = [
  { state: 'pinned', icon: Pin, label: 'Pin' },
  { state: 'dropped', icon: EyeOff, label: 'Drop' },
] as const;

export function ContextRow({ chat, item }: { chat: string; item: ContextItem }): ReactNode {
  const { kind, label, tokens, record, mark, shrunk } = item;
  const text = clsx('min-w-0 flex-1 truncate text-left', mark === 'dropped' && 'text-faint line-through');
  return (
    <div
      role="listitem"
      className="group mx-2 flex h-8 items-center gap-2 rounded-md pr-2 pl-2 hover:bg-hover"
    >
      <span className={clsx('size-2 shrink-0 rounded-xs', KINDS[kind].colour)} title={KINDS[kind].label} />
      {record ? (
        <button type="button" className={text} onClick={() => revealRecord(record)}>
          {kind === 'replies' ? withoutMarkup(label) : label}
        </button>
      ) : (
        <span className={text}>{label}</span>
      )}
      {shrunk && !mark && <Badge>shortened</Badge>}
      {record &&
        MARKS.map(({ state, icon, label: verb }) => (
          <IconButton
            key={state}
            size="sm"
            icon={icon}
            label={verb}
            aria-pressed={mark === state}
            className="opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-pressed:opacity-100"
            onClick={() => fire('context.mark', { chat, record, state: mark === state ? 'none' : state })}
          />
        ))}
      <span className="w-10 shrink-0 text-right text-xs text-faint tabular-nums">{formatTokens(tokens)}</span>
    </div>
  );
}
