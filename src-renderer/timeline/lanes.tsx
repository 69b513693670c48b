import type { ReactNode } from 'react';
import type { Entry, TimelineRow } from '#shared/views/timeline.ts';

export const ROW_HEIGHT = 28;
const LANE_WIDTH = 16;
const MIDDLE = ROW_HEIGHT / 2;

const centreOf = (lane: number): number => (lane + 0.5) * LANE_WIDTH;
const colourOf = (lane: number): string => (lane === 0 ? 'text-accent' : 'text-faint');

/** One row's slice of the drawn tree: the lines that pass it, and its own mark. */
export function Lanes({ row }: { row: TimelineRow }): ReactNode {
  const x = centreOf(row.lane);
  const lanes = Array.from({ length: row.lane + 1 }, (_, lane) => lane);
  const line = (lane: number): string => {
    const [above, below] = [row.above & (1 << lane), row.below & (1 << lane)];
    const turnsOff = row.type === 'branch' && lane === row.lane - 1;
    if (turnsOff && !below) return '';
    return `M${centreOf(lane)} ${above ? 0 : MIDDLE}V${below ? ROW_HEIGHT : MIDDLE}`;
  };

  return (
    <svg
      aria-hidden
      width={lanes.length * LANE_WIDTH}
      height={ROW_HEIGHT}
      strokeWidth={1.5}
      className="shrink-0"
    >
      <g fill="none" stroke="currentColor" opacity={0.45}>
        {lanes.map((lane) => (
          <path key={lane} d={line(lane)} className={colourOf(lane)} />
        ))}
        {row.type === 'branch' && (
          <path
            d={`M${x - LANE_WIDTH} 0v2q0 ${MIDDLE - 2} ${MIDDLE - 2} ${MIDDLE - 2}H${x}`}
            className="text-faint"
          />
        )}
      </g>
      <g transform={`translate(${x} ${MIDDLE})`} fill="currentColor" className={colourOf(row.lane)}>
        {row.type === 'branch' ? <circle r={3} /> : MARKS[row.entry.kind]}
      </g>
    </svg>
  );
}

const MARKS: Record<Entry['kind'], ReactNode> = {
  user: <circle r={4.5} />,
  assistant: <circle r={3.5} stroke="currentColor" className="fill-canvas" />,
  call: <circle r={2} />,
  result: null,
  checkpoint: <path d="M0 -5.5 5.5 0 0 5.5 -5.5 0z" className="text-success" />,
  restore: (
    <path d="M0 -4.5 4.5 0 0 4.5 -4.5 0z" stroke="currentColor" className="fill-canvas text-warning" />
  ),
};
