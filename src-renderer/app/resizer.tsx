import clsx from 'clsx';
import type { ReactNode } from 'react';

const KEY_STEP = 24;

interface ResizerProps {
  label: string;
  /** The edge of its parent that it sits on. The parent's other edge is the window's. */
  edge: 'left' | 'right';
  width: number;
  least: number;
  most: number;
  /** Undefined asks for the usual width. */
  onResize: (width: number | undefined) => void;
}

export function Resizer({ label, edge, width, least, most, onResize }: ResizerProps): ReactNode {
  const resize = (wanted: number): void => onResize(Math.round(Math.min(most, Math.max(least, wanted))));
  return (
    <div
      role="separator"
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={least}
      aria-valuemax={most}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          resize(edge === 'right' ? clientX : innerWidth - clientX);
      }}
      onDoubleClick={() => onResize(undefined)}
      onKeyDown={({ key }) => {
        const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key];
        if (step) resize(width + (edge === 'right' ? step : -step));
      }}
      className={clsx(
        'absolute inset-y-0 z-20 w-2 cursor-col-resize touch-none bg-clip-content px-0.75 transition-colors outline-none hover:bg-accent focus-visible:bg-accent active:bg-accent',
        edge === 'left' ? '-left-1' : '-right-1',
      )}
    />
  );
}
