import type { ReactNode } from 'react';

interface LineCounts {
  added: number;
  removed: number;
}

export function DiffStat({ added, removed }: LineCounts): ReactNode {
  if (added + removed === 0) return null;
  return (
    <span className="inline-flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-success">+{added}</span>}
      {removed > 0 && <span className="text-danger">−{removed}</span>}
    </span>
  );
}

export function totalOf(files: LineCounts[]): LineCounts {
  return {
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}
