import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';

/** Give it a `label` unless text beside it says what is happening. */
export function Spinner(props: { size?: number; label?: string; className?: string }): ReactNode {
  const { size = 14, label, className } = props;
  // The wrapper turns, since the compositor can animate an HTML element without the main thread.
  return (
    <span
      role={label && 'status'}
      aria-label={label}
      className={clsx('inline-flex shrink-0 animate-spin', className)}
    >
      <LoaderCircle size={size} />
    </span>
  );
}
