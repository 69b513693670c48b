import type { ReactNode } from 'react';

export function DiffStat({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-1.5 font-mono text-xs">
      {(added > 0 || removed === 0) && <span className="text-success">+{added}</span>}
      {removed > 0 && <span className="text-danger">−{removed}</span>}
    </span>
  );
}
