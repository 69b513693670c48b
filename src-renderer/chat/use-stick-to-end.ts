import { useLayoutEffect, useState, type RefObject } from 'react';

const NEAR_END = 8;

interface Sticking {
  /** Whether new content scrolls into view. */
  stuck: boolean;
  /** The same, for handlers that run before the next render. */
  isStuck: () => boolean;
  setStuck: (stuck: boolean) => void;
}

/** Keeps a scroller at its end as its one child grows, until the user scrolls up. */
export function useStickToEnd(scroller: RefObject<HTMLElement | null>, startsStuck: boolean): Sticking {
  const [stuck, showStuck] = useState(startsStuck);
  const [follower] = useState(() => {
    const state = { stuck: startsStuck, top: 0, height: 0 };
    const settle = (): void => {
      const element = scroller.current;
      if (!element) return;
      if (state.stuck) element.scrollTop = element.scrollHeight;
      state.top = element.scrollTop;
      state.height = element.scrollHeight - element.clientHeight;
    };
    const setStuck = (next: boolean): void => {
      state.stuck = next;
      showStuck(next);
      settle();
    };
    return { state, settle, setStuck, isStuck: () => state.stuck };
  });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return undefined;
    const { state, settle, setStuck } = follower;

    const onScroll = (): void => {
      const height = element.scrollHeight - element.clientHeight;
      const atEnd = height - element.scrollTop <= NEAR_END;
      // A move that comes with a change of height is the list correcting itself, not the user.
      if (!atEnd && element.scrollTop < state.top && height === state.height) setStuck(false);
      else if (atEnd && element.scrollTop > state.top) setStuck(true);
      else settle();
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && element.scrollTop > 0) setStuck(false);
    };

    const resizes = new ResizeObserver(() => {
      const shrankToFit = state.height > 0 && element.scrollHeight <= element.clientHeight;
      if (shrankToFit) setStuck(true);
      else settle();
    });
    resizes.observe(element);
    resizes.observe(element.firstElementChild);
    const listening = new AbortController();
    element.addEventListener('scroll', onScroll, { signal: listening.signal });
    element.addEventListener('wheel', onWheel, { signal: listening.signal, passive: true });
    settle();
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }, [scroller, follower]);

  return { stuck, isStuck: follower.isStuck, setStuck: follower.setStuck };
}
