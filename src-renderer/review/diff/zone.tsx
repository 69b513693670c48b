import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { DiffSession } from './session.ts';

/** Monaco parks the zones that are out of view a million pixels up. */
const OFF_SCREEN = -100_000;

interface ZoneProps {
  session: DiffSession;
  /** The line of the new text that it follows. 0 puts it first. */
  afterLine: number;
  /** Among the zones of one line. Monaco's own, with the removed lines, come after all of these. */
  order: number;
  /** Told whether the zone is on screen. It must not change between renders. */
  onInView?: (inView: boolean) => void;
  children: ReactNode;
}

/**
 * Content between two lines. Monaco only keeps the gap: what it holds is hidden from screen readers and lies
 * under the text, so the content floats above the gap instead.
 */
export function Zone({ session, afterLine, order, onInView, children }: ZoneProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const content = ref.current;
    if (!content) return undefined;
    const zone = {
      afterLineNumber: afterLine,
      ordinal: order,
      heightInPx: 0,
      showInHiddenAreas: true,
      domNode: document.createElement('div'),
      onDomNodeTop(top: number): void {
        content.style.top = `${top}px`;
        onInView?.(top > OFF_SCREEN);
      },
    };
    let id = '';
    // Also fires once at the start, with every zone measured in a single layout.
    const observer = new ResizeObserver(([entry]) => {
      const height = entry?.contentRect.height ?? 0;
      if (height === zone.heightInPx) return;
      zone.heightInPx = height;
      session.view.changeViewZones((zones) => (id ? zones.layoutZone(id) : (id = zones.addZone(zone))));
    });
    observer.observe(content);
    return () => {
      observer.disconnect();
      session.view.changeViewZones((zones) => zones.removeZone(id));
    };
  }, [session, afterLine, order, onInView]);

  return (
    <div
      ref={ref}
      className="absolute -top-[9999px] inset-x-0 z-10"
      onWheel={({ deltaY }) => session.scrollBy(deltaY)}
      onFocus={({ currentTarget }) => {
        const { offsetTop, offsetHeight } = currentTarget;
        if (offsetTop < 0 || offsetTop + offsetHeight > session.view.getLayoutInfo().height)
          session.reveal(afterLine + 1);
      }}
    >
      {children}
    </div>
  );
}
