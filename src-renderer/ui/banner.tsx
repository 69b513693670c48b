import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './tones.ts';

interface BannerProps {
  tone?: Tone;
  icon: LucideIcon;
  children: ReactNode;
  actions?: ReactNode;
}

/** A strip across the top of the chat or of a pane. */
export function Banner({ tone = 'accent', icon: Icon, children, actions }: BannerProps): ReactNode {
  return (
    <div
      role="status"
      className={clsx('flex min-h-9 shrink-0 items-center gap-2.5 border-b px-4 py-1.5', TONES[tone])}
    >
      <Icon size={14} />
      <div className="min-w-0 flex-1 text-xs wrap-break-word text-fg">{children}</div>
      {actions}
    </div>
  );
}
