import clsx from 'clsx';
import type { ReactNode } from 'react';
import { keyLabels } from './keys.ts';

/** `<Kbd>Mod+K</Kbd>` shows ⌘ K on macOS and Ctrl K elsewhere. It takes the colour of the text around it. */
export function Kbd({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <kbd
      className={clsx(
        'inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded-sm border border-current/20 px-1 font-sans text-2xs font-normal whitespace-nowrap',
        className,
      )}
    >
      {keyLabels(children).join(' ')}
    </kbd>
  );
}
