import { useLayoutEffect, useState, type RefObject } from 'react';

const NEAR_END = 8;

/** Keeps a scroller at its end as its one child grows, until the user scrolls up. */
class EndFollower {
  #top = 0;
  #range = 0;

  constructor(
    private readonly scroller: RefObject<HTMLElement | null>,
    public stuck: boolean,
    private readonly onChange: (stuck: boolean) => void,
  ) {}

  stick(stuck: boolean): void {
    if (stuck !== this.stuck) this.onChange(stuck);
    this.stuck = stuck;
    const element = this.scroller.current;
    if (!element) return;
    if (stuck) element.scrollTop = element.scrollHeight;
    this.#top = element.scrollTop;
    this.#range = rangeOf(element);
  }

  /** Returns a function that stops following. */
  follow(element: HTMLElement): () => void {
    const isAtEnd = (): boolean => rangeOf(element) - element.scrollTop <= NEAR_END;
    const onScroll = (): void => {
      const moved = element.scrollTop - this.#top;
      // A move that comes with a change of height is the list correcting itself, not the user.
      if (moved < 0 && !isAtEnd() && rangeOf(element) === this.#range) this.stick(false);
      else this.stick(this.stuck || (moved > 0 && isAtEnd()));
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && element.scrollTop > 0) this.stick(false);
    };

    const resizes = new ResizeObserver(() => this.stick(this.stuck || isAtEnd()));
    for (const box of [element, ...element.children]) resizes.observe(box);
    const listening = new AbortController();
    element.addEventListener('scroll', onScroll, { signal: listening.signal });
    element.addEventListener('wheel', onWheel, { signal: listening.signal, passive: true });
    this.stick(this.stuck);
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }
}

function rangeOf(element: HTMLElement): number {
  return element.scrollHeight - element.clientHeight;
}

export function useStickToEnd(
  scroller: RefObject<HTMLElement | null>,
  startsStuck: boolean,
): [stuck: boolean, follower: EndFollower] {
  const [stuck, setStuck] = useState(startsStuck);
  const [follower] = useState(() => new EndFollower(scroller, startsStuck, setStuck));
  useLayoutEffect(
    () => (scroller.current ? follower.follow(scroller.current) : undefined),
    [scroller, follower],
  );
  return [stuck, follower];
}
