import clsx from 'clsx';
import { ArrowDown } from 'lucide-react';
import { useRef, useState, type MouseEvent, type ReactNode } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useChat } from '../engine/index.ts';
import { ErrorBoundary, IconButton } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { signal, useSignal } from '../window/signals.ts';
import { FoundRecord } from './disclosure.tsx';
import { FindBar } from './find-bar.tsx';
import { renderNestedTranscript } from './nested-transcript.tsx';
import { Progress } from './progress.tsx';
import { RowView } from './rows/row-view.tsx';
import { NestedTranscripts } from './rows/sub-agent.tsx';
import { Starters } from './starters.tsx';
import { useFoldedRows } from './use-rows.ts';
import { useTranscriptScroll } from './use-transcript-scroll.ts';

const TYPICAL_ROW = 64;

export function Transcript({ chat, project }: PaneProps): ReactNode {
  const rows = useFoldedRows(chat);
  const busy = useChat(chat, ({ live }) => live.busy);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { stuck, stick, listProps } = useTranscriptScroll(chat, rows, scroller, list);
  const [found, setFound] = useState<string>();
  const [marked, setMarked] = useState<string>();
  useSignal('reveal-record', setMarked);

  // A row that the user unfolds stays where it is, rather than being pushed off the top.
  const holdStill = ({ target }: MouseEvent): void => {
    if (!busy && (target as Element).closest('[aria-expanded=false]:not([aria-haspopup])')) stick(false);
  };

  return (
    <div className="relative flex min-h-0 flex-1 flex-col [anchor-name:--transcript]">
      <FindBar
        chat={chat}
        within={scroller}
        onFind={(record) => {
          setFound(record);
          if (record) signal('reveal-record', record);
        }}
      />
      <div
        ref={scroller}
        role="log"
        aria-label="Transcript"
        aria-busy={busy}
        data-region
        tabIndex={0}
        onClickCapture={holdStill}
        className="relative min-h-0 flex-1 scroll-py-16 overflow-x-hidden overflow-y-auto -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        {/* The list would turn the pointer off while it scrolls, which restyles every row and lasts a whole stream. */}
        <div className="mx-auto max-w-3xl pb-2 *:pointer-events-auto!">
          <NestedTranscripts value={renderNestedTranscript}>
            <FoundRecord value={found}>
              <Virtualizer ref={list} scrollRef={scroller} data={rows} itemSize={TYPICAL_ROW} {...listProps}>
                {(row, index) => (
                  <div
                    key={row.key}
                    data-found={(found && row.records.includes(found)) || undefined}
                    onAnimationEnd={({ animationName }) => animationName === 'mark' && setMarked(undefined)}
                    className={clsx(
                      'flow-root rounded-lg px-4',
                      index === 0 && 'pt-3',
                      marked && row.records.includes(marked) && 'animate-mark',
                    )}
                  >
                    <ErrorBoundary>
                      <RowView chat={chat} row={row} />
                    </ErrorBoundary>
                  </div>
                )}
              </Virtualizer>
            </FoundRecord>
            <div className="min-h-7 px-4">
              <Progress chat={chat} />
            </div>
          </NestedTranscripts>
        </div>
      </div>
      {rows.length === 0 && !busy && <Starters chat={chat} project={project} />}
      <div className="pointer-events-none absolute inset-x-3 bottom-0 h-3 bg-linear-to-t from-canvas" />
      {!stuck && (
        <IconButton
          icon={ArrowDown}
          label="Jump to the latest"
          variant="secondary"
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-card"
          onClick={() => stick(true)}
        />
      )}
    </div>
  );
}
