import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '../ui/index.ts';

/** What checkpoints do not cover. */
export function Caveats({ caveats }: { caveats: string[] }): ReactNode {
  if (caveats.length === 0) return null;
  return (
    <Banner tone="warning" icon={TriangleAlert}>
      <ul aria-label="Not covered" tabIndex={0} className="max-h-20 overflow-y-auto">
        {caveats.map((caveat) => (
          <li key={caveat}>{caveat}</li>
        ))}
      </ul>
    </Banner>
  );
}
