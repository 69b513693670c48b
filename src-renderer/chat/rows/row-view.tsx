import { memo, type ReactNode } from 'react';
import { PlanCard } from '../../todos/plan-card.tsx';
import type { Row } from '../layout-rows.ts';
import { Calls } from './calls.tsx';
import { Reply, UserMessage } from './messages.tsx';
import { Briefing, Caption, Checkpoint, Compaction, Notice } from './notes.tsx';
import { Run } from './run.tsx';

interface RowViewProps {
  chat: string;
  row: Row;
  nested?: boolean;
}

/** The list asks for every row in view at each step of a scroll. */
export const RowView = memo(({ chat, row, nested = false }: RowViewProps): ReactNode => {
  if (row.kind === 'calls') return <Calls chat={chat} entries={row.entries} />;
  if (row.kind === 'run') return <Run row={row} />;
  if (row.kind === 'reply') return <Reply chat={chat} row={row} nested={nested} />;

  const { record } = row;
  switch (record.type) {
    case 'user':
      // A sub-agent's only such message is its brief.
      if (nested) return <Briefing record={{ ...record, type: 'briefing', title: 'Brief' }} />;
      return <UserMessage chat={chat} record={record} />;
    case 'notice':
      return <Notice chat={chat} record={record} nested={nested} />;
    case 'briefing':
      return <Briefing record={record} />;
    case 'caption':
      return <Caption record={record} />;
    case 'checkpoint':
      return <Checkpoint record={record} />;
    case 'compaction':
      return <Compaction record={record} />;
    case 'plan':
      return (
        <div className="py-2">
          <PlanCard chat={chat} record={record} />
        </div>
      );
  }
});
