import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { TONES, type Tone } from './tones.ts';

export function Badge({
  tone = 'neutral',
  className,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-4.5 shrink-0 items-center gap-1 rounded-full px-1.5 text-2xs font-medium whitespace-nowrap tabular-nums',
        TONES[tone],
        className,
      )}
      {...rest}
    />
  );
}
