import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ContextReport } from '#shared/contract/context.ts';
import { formatTokens } from './format.ts';
import { KINDS } from './kinds.ts';

/** The window as a bar, filled by kind, with a tick where compaction starts. */
export function ContextBar({ report: { items, limit, window } }: { report: ContextReport }): ReactNode {
  const parts = Object.entries(KINDS)
    .map(([kind, look]) => ({
      ...look,
      tokens: items.reduce((total, item) => total + (item.kind === kind ? item.tokens : 0), 0),
    }))
    .filter(({ tokens }) => tokens > 0);
  const share = (tokens: number): string => `${(tokens / window) * 100}%`;

  return (
    <div className="flex flex-col gap-2.5">
      <div className="relative" aria-hidden>
        <div className="flex h-2.5 gap-px overflow-hidden rounded-full bg-selected">
          {parts.map(({ label, colour, tokens }) => (
            <div key={label} className={clsx('min-w-0.5', colour)} style={{ width: share(tokens) }} />
          ))}
        </div>
        <div className="absolute -inset-y-0.5 w-px bg-faint" style={{ left: share(limit) }} />
      </div>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(9rem,1fr))] gap-x-5 gap-y-1 text-xs">
        {parts.map(({ label, colour, tokens }) => (
          <li key={label} className="flex items-center gap-2">
            <span className={clsx('size-2 rounded-xs', colour)} />
            <span className="flex-1 text-muted">{label}</span>
            <span className="text-faint tabular-nums">{formatTokens(tokens)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
