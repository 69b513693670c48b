import clsx from 'clsx';
import { MessageSquarePlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../ui/index.ts';
import { keyOf, type Hunk } from './diff/hunks.ts';
import type { DiffSession } from './diff/session.ts';
import { useHunks } from './diff/use-hunks.ts';
import { Zone } from './diff/zone.tsx';
import { useFocusScope, useKeys } from './key-scope.tsx';

/** A file with more hunks than this has bars only for the stretch that the cursor is in. */
const MOST_BARS = 100;

interface HunkBarsProps {
  session: DiffSession;
  /** The controls of one hunk. Tab stops only at those of the current one. */
  children: (hunk: Hunk, tabIndex: number) => ReactNode;
}

/** A bar above each hunk, and J and K to move between them. */
export function HunkBars({ session, children }: HunkBarsProps): ReactNode {
  const { hunks, current } = useHunks(session);
  const goTo = (index: number): void => {
    const hunk = hunks.at(index % hunks.length);
    if (hunk) session.goTo(hunk.after.start);
  };
  useKeys({ J: () => goTo(current + 1), K: () => goTo(current - 1) });

  const first = current - (current % MOST_BARS);
  return hunks.slice(first, first + MOST_BARS).map((hunk, offset) => (
    <Bar
      key={keyOf(hunk)}
      session={session}
      line={hunk.after.start}
      label={`Change ${first + offset + 1} of ${hunks.length}`}
      isCurrent={first + offset === current}
      tabbable={first + offset === current}
    >
      <IconButton
        icon={MessageSquarePlus}
        label="Comment"
        shortcut="C"
        size="sm"
        tabIndex={-1}
        onClick={() => session.requestComment(hunk.after.start)}
      />
      {children(hunk, first + offset === current ? 0 : -1)}
    </Bar>
  ));
}

interface BarProps {
  session: DiffSession;
  /** The line of the new text that it stands above. */
  line: number;
  label: string;
  isCurrent?: boolean;
  /** Whether Tab reaches its controls. If not, they are drawn only while it is in view. */
  tabbable?: boolean;
  children: ReactNode;
}

export function Bar({ session, line, label, isCurrent, tabbable = true, children }: BarProps): ReactNode {
  const focusScope = useFocusScope();
  const [inView, setInView] = useState(false);
  return (
    <Zone session={session} afterLine={line - 1} order={2} onInView={setInView}>
      <div
        role="group"
        aria-label={label}
        aria-current={isCurrent}
        onClick={focusScope}
        className={clsx(
          'flex h-8 items-center gap-0.5 border-y border-l-2 bg-surface pr-3 pl-2.5 text-xs',
          isCurrent ? 'border-l-accent font-medium text-fg' : 'border-l-transparent text-faint',
        )}
      >
        <span className="mr-auto truncate tabular-nums">{label}</span>
        {(inView || tabbable) && children}
      </div>
    </Zone>
  );
}
