import { Brain } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecordOf } from '#shared/records/index.ts';
import { AttachmentChip } from '../../enclosures/attachment-chip.tsx';
import { Thumbnail } from '../../enclosures/thumbnail.tsx';
import { useChat, usePreferences } from '../../engine/index.ts';
import { MessageActions } from '../../timeline/message-actions.tsx';
import { CopyButton, Markdown, PlainText } from '../../ui/index.ts';
import { Disclosure } from '../disclosure.tsx';
import type { Row } from '../layout-rows.ts';
import { describeRun } from './run.tsx';

const ON_HOVER =
  'opacity-0 transition-opacity group-hover/message:opacity-100 focus-within:opacity-100 has-data-[state=open]:opacity-100';

export function UserMessage({ chat, record }: { chat: string; record: RecordOf<'user'> }): ReactNode {
  const { text, images = [], attachments = [] } = record;
  return (
    <article aria-label="You" className="group/message flex flex-col items-end gap-1.5 pt-3">
      {images.length + attachments.length > 0 && (
        <div className="flex max-w-[85%] flex-wrap items-end justify-end gap-1.5">
          {images.map((image, index) => (
            <Thumbnail key={index} image={image} />
          ))}
          {attachments.map((attachment, index) => (
            <AttachmentChip key={index} attachment={attachment} />
          ))}
        </div>
      )}
      {text && (
        <PlainText text={text} className="max-w-[85%] rounded-2xl bg-selected px-3.5 py-2 text-base" />
      )}
      <div className={`-mt-1 flex items-center gap-0.5 ${ON_HOVER}`}>
        <CopyButton text={text} label="Copy message" />
        <MessageActions chat={chat} record={record} />
      </div>
    </article>
  );
}

interface ReplyProps {
  chat: string;
  row: Extract<Row, { kind: 'reply' }>;
  /** A sub-agent's reply cannot be retried or branched from. */
  nested: boolean;
}

export function Reply({ chat, row: { key, record, turn }, nested }: ReplyProps): ReactNode {
  const { showReasoning } = usePreferences();
  const words = useChat(chat, ({ live }) => ({
    text: (record ?? live).text,
    reasoning: (record ?? live).reasoning,
  }));
  const { text = '', reasoning } = words ?? {};
  const facts = [
    record?.finish === 'length' && 'Cut off at the output limit',
    record && !text.trim() && record.finish === 'stop' && 'The model sent an empty reply',
    turn && turn.calls > 0 && describeRun(turn),
  ].filter(Boolean);

  return (
    <article aria-label="Cass" className="group/message py-1.5">
      {reasoning && (
        <Disclosure
          id={`${chat} ${key} ${showReasoning}`}
          icon={<Brain size={14} />}
          summary="Reasoning"
          startsOpen={showReasoning}
        >
          <Markdown text={reasoning} className="text-sm text-muted" />
        </Disclosure>
      )}
      {text && <Markdown text={text} />}
      {record?.calls.length === 0 && !nested && (
        <div className="mt-1 flex h-6 items-center gap-2">
          {facts.length > 0 && <span className="text-xs text-faint">{facts.join(' · ')}</span>}
          <div className={`flex items-center gap-0.5 first:-ml-1 ${ON_HOVER}`}>
            <CopyButton text={text} label="Copy message" />
            <MessageActions chat={chat} record={record} />
          </div>
        </div>
      )}
    </article>
  );
}
