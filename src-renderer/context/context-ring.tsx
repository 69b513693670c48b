import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useChatRequest } from '../engine/use-chat-request.ts';
import { Button, Tooltip } from '../ui/index.ts';
import { showPane } from '../window/window-store.ts';
import { formatTokens } from './format.ts';

export function ContextRing({ chat }: { chat: string }): ReactNode {
  const { data } = useChatRequest('context.gauge', { chat });
  if (!data) return null;
  const percent = Math.min(100, Math.ceil((data.used / data.window) * 100));
  const label = `Context ${percent}% full: ${formatTokens(data.used)} of ${formatTokens(data.window)} tokens`;
  return (
    <Tooltip label={label}>
      <Button variant="quiet" size="sm" aria-label={label} onClick={() => showPane('context')}>
        <svg viewBox="0 0 16 16" className="size-4 -rotate-90 fill-none stroke-2" aria-hidden>
          <circle cx="8" cy="8" r="6.5" className="stroke-line-strong" />
          <circle
            cx="8"
            cy="8"
            r="6.5"
            pathLength={100}
            strokeDasharray={`${percent} 100`}
            strokeLinecap="round"
            className={clsx(data.used > data.limit * 0.85 ? 'stroke-warning' : 'stroke-accent')}
          />
        </svg>
        <span className="font-normal tabular-nums">{percent}%</span>
      </Button>
    </Tooltip>
  );
}
