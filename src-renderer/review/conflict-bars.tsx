import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { Button } from '../ui/index.ts';
import { findConflicts } from './conflicts.ts';
import type { DiffSession } from './diff/session.ts';
import { useHunks } from './diff/use-hunks.ts';
import { Bar } from './hunk-bars.tsx';

/** Choices above each conflict in the editor. */
export function ConflictBars({ session }: { session: DiffSession }): ReactNode {
  const [conflicts, setConflicts] = useState(() => findConflicts(session.lines));
  useEffect(() => session.onEdit(() => setConflicts(findConflicts(session.lines))), [session]);

  const { ready } = useHunks(session);
  const showFirst = useEffectEvent(() => {
    if (conflicts[0] && !session.view.hasTextFocus()) session.goTo(conflicts[0].span.start);
  });
  useEffect(() => showFirst(), [ready, conflicts.length]);

  return conflicts.map((conflict, index) => {
    const choices = {
      'Keep current': conflict.current,
      'Take incoming': conflict.incoming,
      'Keep both': [...conflict.current, ...conflict.incoming],
    };
    const label = `Conflict ${index + 1} of ${conflicts.length}`;
    return (
      <Bar key={index} session={session} line={conflict.span.start} label={label} isCurrent>
        {Object.entries(choices).map(([choice, lines]) => (
          <Button
            key={choice}
            variant="quiet"
            size="sm"
            onClick={() => session.replace(conflict.span, lines)}
          >
            {choice}
          </Button>
        ))}
      </Bar>
    );
  });
}
