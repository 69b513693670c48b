import { useEffect, useEffectEvent, useRef, useState, type RefObject } from 'react';
import type { VirtualizerHandle, VirtualizerProps } from 'virtua';
import { loadOlder } from '../engine/chat-views.ts';
import { useChat, viewOf } from '../engine/index.ts';
import { toastError } from '../ui/index.ts';
import { recall, remember } from '../window/remembered.ts';
import { useSignal } from '../window/signals.ts';
import type { Row } from './layout-rows.ts';
import { useStickToEnd } from './use-stick-to-end.ts';

/** The page before is fetched when its place is this many pixels from coming into view. */
const LOAD_AHEAD = 800;
/** Loaded before a jump, since a page that arrives while the rows in view are still being measured moves them. */
const ROWS_ABOVE_TARGET = 40;
const REVEAL_MARGIN = 72;
const PAGE_SHARE = 0.85;

interface TranscriptScroll {
  /** Whether the transcript follows its end. */
  stuck: boolean;
  stick: (stuck: boolean) => void;
  listProps: Pick<VirtualizerProps, 'shift' | 'keepMounted' | 'onScroll' | 'onScrollEnd'>;
}

/** Where a transcript stands: at its end, where it was left, or at a record asked for. Loads pages on the way. */
export function useTranscriptScroll(
  chat: string,
  rows: Row[],
  scroller: RefObject<HTMLElement | null>,
  list: RefObject<VirtualizerHandle | null>,
): TranscriptScroll {
  const oldest = useChat(chat, ({ records }) => records[0]?.id);
  const [target, setTarget] = useState(() => recall(`scroll:${chat}`));
  const [stuck, follower] = useStickToEnd(scroller, !target);
  const reached = useRef<typeof target>(undefined);
  const loading = useRef(false);

  // Rows that arrive at the start must not move what is in view.
  const [seen, setSeen] = useState({ rows, oldest, prepended: false });
  if (seen.rows !== rows)
    setSeen({ rows, oldest, prepended: seen.oldest !== undefined && seen.oldest !== oldest });

  const loadIfNearTop = (): void => {
    const element = scroller.current;
    if (!element || loading.current || target !== reached.current || !viewOf(chat)?.hasOlder) return;
    if ((follower.stuck ? element.scrollHeight - element.clientHeight : element.scrollTop) > LOAD_AHEAD)
      return;
    loading.current = true;
    loadOlder(chat)
      .catch(toastError)
      .finally(() => (loading.current = false));
  };

  const goToTarget = useEffectEvent(() => {
    if (!target || target === reached.current) return loadIfNearTop();
    const index = rows.findIndex((row) => row.records.includes(target.record));
    if (index < ROWS_ABOVE_TARGET && viewOf(chat)?.hasOlder) {
      return void loadOlder(chat, index < 0 ? target.record : undefined).catch(toastError);
    }
    reached.current = target;
    follower.stick(index < 0);
    if (index >= 0) list.current?.scrollToIndex(index, { offset: target.offset });
  });
  useEffect(() => goToTarget(), [target, oldest]);

  const rememberPlace = (): void => {
    const handle = list.current;
    if (!handle || target !== reached.current) return;
    const index = handle.findItemIndex(handle.scrollOffset);
    const record = follower.stuck ? undefined : rows[index]?.records[0];
    const offset = handle.scrollOffset - handle.getItemOffset(index);
    remember(`scroll:${chat}`, record ? { record, offset } : undefined);
  };

  useSignal('reveal-record', (record) => setTarget({ record, offset: -REVEAL_MARGIN }));
  useSignal('scroll-transcript', (to) => {
    const element = scroller.current;
    if (to === 'end' || !element) return follower.stick(true);
    if (to === 'up' && element.scrollTop > 0) follower.stick(false);
    element.scrollBy({ top: element.clientHeight * (to === 'up' ? -PAGE_SHARE : PAGE_SHARE) });
  });

  return {
    stuck,
    stick: (next) => follower.stick(next),
    listProps: {
      shift: seen.prepended,
      // A reply can outgrow its measured height by a screen at once, and the list would drop it and draw it afresh.
      keepMounted: stuck && rows.length > 0 ? [rows.length - 1] : undefined,
      onScroll: loadIfNearTop,
      onScrollEnd: rememberPlace,
    },
  };
}
