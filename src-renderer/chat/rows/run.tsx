import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '#shared/words.ts';
import { DiffStat, formatDuration, totalOf } from '../../ui/index.ts';
import { DisclosureLine } from '../disclosure.tsx';
import type { Row } from '../layout-rows.ts';

export function describeRun({ duration = 0, calls }: { duration?: number; calls: number }): string {
  const worked = duration >= 1000 ? `Worked for ${formatDuration(duration)} · ` : '';
  return worked + count(calls, 'tool call');
}

export function Run({
  row: { key, open, duration, entries },
}: {
  row: Extract<Row, { kind: 'run' }>;
}): ReactNode {
  const failed = entries.filter(({ result }) => result?.status === 'error').length;
  return (
    <DisclosureLine id={key} open={open} icon={<ListChecks size={14} />}>
      <span className="truncate">{describeRun({ duration, calls: entries.length })}</span>{' '}
      {failed > 0 && <span className="text-xs text-danger">{failed} failed</span>}{' '}
      <DiffStat {...totalOf(entries.flatMap(({ result }) => result?.edits ?? []))} />
    </DisclosureLine>
  );
}
