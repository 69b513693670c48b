import clsx from 'clsx';
import {
  Bot,
  CircleAlert,
  FoldVertical,
  History,
  Info,
  RotateCw,
  ScanText,
  StickyNote,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecordOf } from '#shared/records/index.ts';
import { count } from '#shared/words.ts';
import { fire, useChat } from '../../engine/index.ts';
import { Button, Markdown, PlainText } from '../../ui/index.ts';
import { showPane } from '../../window/window-store.ts';
import { Disclosure } from '../disclosure.tsx';
import { Output } from './output.tsx';
import { SubAgentTranscript } from './sub-agent.tsx';

const LEVELS = {
  info: { icon: Info, box: 'text-muted', mark: 'text-faint' },
  warning: { icon: TriangleAlert, box: 'rounded-lg bg-warning-soft px-3 py-2', mark: 'text-warning' },
  error: { icon: CircleAlert, box: 'rounded-lg bg-danger-soft px-3 py-2', mark: 'text-danger' },
};

export function Notice(props: { chat: string; record: RecordOf<'notice'>; nested: boolean }): ReactNode {
  const { chat, record, nested } = props;
  const { level, title, text, markdown } = record;
  const endsChat = useChat(
    chat,
    ({ records, live }) =>
      level === 'error' &&
      !live.busy &&
      records.findLast(({ type }) => ['user', 'assistant', 'notice'].includes(type)) === record,
  );

  if (markdown && level === 'info') {
    return (
      <div className="py-2">
        <div className="rounded-xl border px-4 py-3">
          {title && <div className="mb-1.5 font-mono text-xs text-faint">{title}</div>}
          <Markdown text={text} className="text-sm" />
        </div>
      </div>
    );
  }

  const { icon: Icon, box, mark } = LEVELS[level];
  return (
    <div className="py-1">
      <div role={level === 'error' ? 'alert' : undefined} className={clsx('flex items-start gap-2', box)}>
        <Icon size={14} className={clsx('mt-0.75', mark)} />
        <div className="min-w-0 flex-1">
          {title && <div className="font-medium">{title}</div>}
          {markdown ? <Markdown text={text} className="text-sm" /> : <PlainText text={text} />}
        </div>
        {endsChat && !nested && (
          <Button
            size="sm"
            icon={RotateCw}
            className="-my-1 -mr-2"
            onClick={() => fire('chat.continue', { chat })}
          >
            Retry
          </Button>
        )}
      </div>
    </div>
  );
}

export function Briefing({
  record: { id, title, text, child, open },
}: {
  record: RecordOf<'briefing'>;
}): ReactNode {
  return (
    <Disclosure
      id={id}
      icon={child ? <Bot size={14} /> : <StickyNote size={14} />}
      summary={<span className="truncate">{title}</span>}
      holds={[id]}
      isToolOutput
      startsOpen={open}
    >
      {child ? <SubAgentTranscript chat={child} /> : <Output text={text} />}
    </Disclosure>
  );
}

export function Caption({ record: { id, text } }: { record: RecordOf<'caption'> }): ReactNode {
  return (
    <Disclosure
      id={id}
      icon={<ScanText size={14} />}
      summary="What the model is told of the image"
      holds={[id]}
      startsOpen
    >
      <Markdown text={text} className="text-sm text-muted" />
    </Disclosure>
  );
}

export function Compaction({ record: { id, summary } }: { record: RecordOf<'compaction'> }): ReactNode {
  return (
    <Disclosure
      id={id}
      icon={<FoldVertical size={14} />}
      summary="Earlier messages were summarised for the model"
      holds={[id]}
    >
      <Markdown text={summary} className="text-sm text-muted" />
    </Disclosure>
  );
}

export function Checkpoint({ record }: { record: RecordOf<'checkpoint'> }): ReactNode {
  const { kind, label, fileCount, paths, caveats = [] } = record;
  return (
    <div className="text-xs text-faint">
      <div className="flex items-center gap-1">
        <button
          type="button"
          title={[label, ...paths].join('\n')}
          onClick={() => showPane('timeline')}
          className="-ml-1.5 flex h-6 min-w-0 items-center gap-2 rounded-md px-1.5 hover:bg-hover hover:text-fg"
        >
          <History size={14} />
          <span className="truncate">
            {kind === 'restore' ? label : 'Checkpoint'} · {count(fileCount, 'file')}
          </span>
        </button>
        <div className="flex-1 border-t border-dashed" />
      </div>
      {caveats.map((caveat) => (
        <p key={caveat} className="pb-1 pl-5.5 wrap-anywhere text-warning">
          {caveat}
        </p>
      ))}
    </div>
  );
}
