import { Zap } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { UsageReport } from '#shared/contract/usage.ts';
import { formatCost, tokensOf, USAGE_COLUMNS, usageCells } from '#shared/views/usage.ts';
import { formatTokens } from '../context/format.ts';
import { fire, usePreferences } from '../engine/index.ts';
import { useChatRequest } from '../engine/use-chat-request.ts';
import { Button, Tooltip } from '../ui/index.ts';

export function UsageFooter({ chat }: { chat: string }): ReactNode {
  const { data } = useChatRequest('usage.get', { chat });
  if (!data) return null;
  return (
    <>
      {data.offersFast && <FastSwitch />}
      {tokensOf(data.chat) > 0 && <Totals report={data} />}
    </>
  );
}

function FastSwitch(): ReactNode {
  const { fast } = usePreferences();
  const toggle = (): void => fire('settings.set', { patch: { fast: !fast } });
  return (
    <Tooltip label="Priority processing. It can cost more.">
      <Button variant="quiet" size="sm" icon={Zap} aria-pressed={fast} onClick={toggle}>
        Fast
      </Button>
    </Tooltip>
  );
}

function Totals({ report }: { report: UsageReport }): ReactNode {
  const turn = tokensOf(report.turn);
  const whole = tokensOf(report.chat);
  const parts = [
    `${formatTokens(whole)} tokens`,
    formatCost(report.chat),
    turn > 0 && turn < whole && `${formatTokens(turn)} this turn`,
  ];
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="quiet" size="sm" className="min-w-0 shrink! font-normal! tabular-nums">
          <span className="sr-only">Usage: </span>
          <span className="truncate">{parts.filter(Boolean).join(' · ')}</span>
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          side="top"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          aria-label="Usage"
          className="popover max-w-[calc(100vw-1rem)] p-3! text-xs outline-none"
        >
          <Breakdown rows={report.rows} />
          <p className="mt-2 w-0 min-w-full text-muted">{report.notes.join(' ')}</p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Breakdown({ rows }: Pick<UsageReport, 'rows'>): ReactNode {
  return (
    <table className="w-full text-right tabular-nums">
      <thead className="text-muted">
        <tr>
          {['Tokens', ...USAGE_COLUMNS].map((heading) => (
            <th key={heading} scope="col" className="pb-1.5 pl-5 font-normal first:pl-0 first:text-left">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, model, total }) => (
          <tr key={`${label} ${model}`} className="border-t align-baseline">
            <th scope="row" className="py-1.5 text-left font-medium first-letter:uppercase">
              {label}
              {model && <div className="max-w-48 truncate font-normal text-muted">{model}</div>}
            </th>
            {usageCells(total).map((cell, column) => (
              <td key={USAGE_COLUMNS[column]} className="pl-5">
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
