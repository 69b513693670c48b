import { Shrink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { VList } from 'virtua';
import type { ContextReport } from '#shared/contract/context.ts';
import { useChat } from '../engine/index.ts';
import { useChatRequest } from '../engine/use-chat-request.ts';
import { Button, Loaded, Markdown, Segmented } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { perform } from '../window/window-store.ts';
import { ContextBar } from './context-bar.tsx';
import { ContextRow } from './context-row.tsx';
import { formatTokens } from './format.ts';

const VIEWS = [
  { value: 'items', label: 'Items' },
  { value: 'summary', label: 'Summary' },
] as const;

export function ContextPane({ chat }: PaneProps): ReactNode {
  const query = useChatRequest('context.report', { chat });
  return <Loaded query={query}>{(report) => <Report chat={chat} report={report} />}</Loaded>;
}

function Report({ chat, report }: { chat: string; report: ContextReport }): ReactNode {
  const { used, limit, window, items, summary } = report;
  const busy = useChat(chat, (view) => view.live.busy);
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('items');
  const compactable = items.filter(({ record }) => record).length > 1;

  return (
    <>
      <div className="flex flex-col gap-3 border-b p-4">
        <div className="flex items-start justify-between gap-3">
          <div>
            <div className="tabular-nums">
              <span className="text-lg font-semibold">{formatTokens(used)}</span>
              <span className="text-muted"> of {formatTokens(window)} tokens</span>
            </div>
            <div className="text-xs text-faint">Estimated. Compacts at {formatTokens(limit)}.</div>
          </div>
          <Button
            size="sm"
            icon={Shrink}
            disabled={busy || !compactable}
            onClick={() => perform({ type: 'run-command', line: '/compress' })}
          >
            Compact now
          </Button>
        </div>
        <ContextBar report={report} />
        {summary && <Segmented label="Show" value={view} options={VIEWS} onChange={setView} />}
      </div>
      {summary && view === 'summary' ? (
        <div className="min-h-0 flex-1 overflow-y-auto p-4" tabIndex={0}>
          <Markdown text={summary} />
        </div>
      ) : (
        <div className="min-h-0 flex-1 pt-2">
          <VList role="list" aria-label="In the next request" data={items}>
            {(item) => <ContextRow key={item.record ?? item.label} chat={chat} item={item} />}
          </VList>
        </div>
      )}
    </>
  );
}
