import clsx from 'clsx';
import { ArrowDown } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { recall, remember } from '../app/remembered.ts';
import { useSignal } from '../app/signals.ts';
import { loadOlder } from '../engine/chat-views.ts';
import { useChat, viewOf } from '../engine/index.ts';
import { ErrorBoundary, IconButton, toastError } from '../ui/index.ts';
import { FoundRecord } from './disclosure.tsx';
import { FindBar } from './find-bar.tsx';
import { NestedTranscript } from './nested-transcript.tsx';
import { Progress } from './progress.tsx';
import { RowView } from './rows/row-view.tsx';
import { NestedView } from './rows/sub-agent.tsx';
import { Starters } from './starters.tsx';
import { useRows } from './use-rows.ts';
import { useStickToEnd } from './use-stick-to-end.ts';

/** The page before is fetched when its place is this many pixels from coming into view. */
const LOAD_AHEAD = 800;
const TOP_PADDING = 12;
const REVEAL_MARGIN = 72;

/** A place to scroll to. Without an `offset` into the record's row, the row is also marked. */
interface Target {
  record: string;
  offset?: number;
}

export function Transcript({ chat, project }: { chat: string; project: string }): ReactNode {
  const rows = useRows(chat);
  const { busy, oldest } =
    useChat(chat, ({ live, records }) => ({ busy: live.busy, oldest: records[0]?.id })) ?? {};
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const [target, setTarget] = useState<Target | undefined>(() => recall(`scroll:${chat}`));
  const [marked, setMarked] = useState<string>();
  const [found, setFound] = useState<string>();
  const { stuck, isStuck, setStuck } = useStickToEnd(scroller, !target);
  const prepended = usePrepended(oldest);
  const loading = useRef(false);

  const loadIfNearTop = (): void => {
    const element = scroller.current;
    if (!element || loading.current || target || !viewOf(chat)?.hasOlder) return;
    const top = isStuck() ? element.scrollHeight - element.clientHeight : element.scrollTop;
    if (top > LOAD_AHEAD) return;
    loading.current = true;
    loadOlder(chat)
      .catch(toastError)
      .finally(() => (loading.current = false));
  };

  const goToTarget = useEffectEvent(() => {
    if (!target) return loadIfNearTop();
    const { record, offset } = target;
    const index = rows.findIndex((row) => row.records.includes(record));
    if (index < 0 && viewOf(chat)?.hasOlder) return void loadOlder(chat, record).catch(toastError);
    setTarget(undefined);
    setStuck(index < 0);
    if (index < 0) return;
    list.current?.scrollToIndex(index, { offset: offset ?? -REVEAL_MARGIN });
    if (offset === undefined) setMarked(rows[index]?.key);
  });
  useEffect(() => goToTarget(), [target, oldest]);

  const rememberPlace = (): void => {
    const handle = list.current;
    if (!handle || target) return;
    const top = handle.scrollOffset - TOP_PADDING;
    const index = handle.findItemIndex(handle.scrollOffset);
    const record = isStuck() ? undefined : rows[index]?.records[0];
    remember(`scroll:${chat}`, record ? { record, offset: top - handle.getItemOffset(index) } : undefined);
  };

  useSignal('reveal-record', (record) => setTarget({ record }));
  useSignal('scroll-transcript', (to) => {
    if (to === 'end') return setStuck(true);
    const element = scroller.current;
    if (to === 'up' && element?.scrollTop) setStuck(false);
    element?.scrollBy({ top: element.clientHeight * (to === 'up' ? -0.85 : 0.85) });
  });

  // A row that the user unfolds stays where it is, rather than being pushed off the top.
  const holdStill = ({ target: clicked }: MouseEvent): void => {
    if (!busy && (clicked as Element).closest('[aria-expanded=false]:not([aria-haspopup])')) setStuck(false);
  };
  const isEmpty = rows.length === 0 && !busy;
  const canScroll = (scroller.current?.scrollHeight ?? 0) > (scroller.current?.clientHeight ?? 0);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <FindBar
        chat={chat}
        within={scroller}
        onFind={(record) => {
          setFound(record);
          if (record) setTarget({ record });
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
        className="relative min-h-0 flex-1 overflow-x-hidden overflow-y-auto -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div className="mx-auto max-w-3xl pb-5" style={{ paddingTop: TOP_PADDING }}>
          <NestedView value={NestedTranscript}>
            <FoundRecord value={found}>
              <Virtualizer
                ref={list}
                scrollRef={scroller}
                data={rows}
                shift={prepended}
                itemSize={64}
                startMargin={TOP_PADDING}
                onScroll={loadIfNearTop}
                onScrollEnd={rememberPlace}
              >
                {(row) => (
                  <div
                    key={row.key}
                    data-found={(found !== undefined && row.records.includes(found)) || undefined}
                    onAnimationEnd={({ target: animated, currentTarget }) =>
                      animated === currentTarget && setMarked(undefined)
                    }
                    className={clsx('flow-root rounded-lg px-4', row.key === marked && 'animate-mark')}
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
          </NestedView>
        </div>
      </div>
      {isEmpty && <Starters project={project} />}
      {!stuck && canScroll && (
        <IconButton
          icon={ArrowDown}
          label="Jump to the latest"
          variant="secondary"
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-card"
          onClick={() => setStuck(true)}
        />
      )}
    </div>
  );
}

/** Whether the latest change to the records added older ones at the start, which must not move what is in view. */
function usePrepended(oldest: string | undefined): boolean {
  const committed = useRef(oldest);
  useLayoutEffect(() => {
    committed.current = oldest;
  });
  return committed.current !== undefined && committed.current !== oldest;
}
