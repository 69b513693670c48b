import { useStore } from 'zustand';
import type { Hunk } from './hunks.ts';
import type { DiffSession } from './session.ts';

const NONE: Hunk[] = [];

/** `current` is the index of the hunk at or above the cursor. */
export function useHunks(session: DiffSession): { ready: boolean; hunks: Hunk[]; current: number } {
  const hunks = useStore(session.state, (state) => state.hunks);
  const current = useStore(session.state, ({ hunks: all = NONE, line }) =>
    Math.max(
      0,
      all.findLastIndex(({ after }) => after.start <= line),
    ),
  );
  return { ready: hunks !== undefined, hunks: hunks ?? NONE, current };
}
