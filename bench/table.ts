import type { Columns, Target } from './scenario.ts';

/** A Markdown table in which targets judge the first column against the others. */
export function tableOf(named: Columns, targets: Record<string, Target> = {}): string {
  const columns = Object.entries(named);
  const labels = Object.keys(columns[0]?.[1] ?? {});
  const rows = labels.map((label) => {
    const figures = columns.map(([name, column]): [string, number] => [name, column[label] ?? NaN]);
    return [label, ...figures.map(([, figure]) => format(figure)), ...judge(figures, targets[label])];
  });
  const head = ['', ...columns.map(([name]) => name), 'Target', 'Result'];
  const filled = head.flatMap((_, place) => (rows.some((row) => row[place]) ? place : []));
  const widths = head.map((name, place) =>
    Math.max(name.length, ...rows.map((row) => row[place]?.length ?? 0)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${filled.map((place) => (row[place] ?? '').padEnd(widths[place] ?? 0)).join(' | ')} |`)
    .join('\n');
}

function judge([[, own] = ['', NaN], ...peers]: [string, number][], target?: Target): string[] {
  if (!target) return [];
  if ('atMost' in target) return [`≤ ${format(target.atMost)}`, own <= target.atMost ? 'holds' : 'MISSED'];
  const rivals = peers.filter(([name]) => name === (target.peer ?? name));
  const [name, best] = rivals.toSorted(([, a], [, b]) => a - b)[0] ?? [];
  if (best === undefined) return [];
  const ratio = own / best;
  return [
    `≤ ${target.times}× ${name}`,
    `${ratio.toFixed(2)}×, ${ratio <= target.times ? 'holds' : 'MISSED'}`,
  ];
}

function format(figure: number): string {
  if (Number.isNaN(figure)) return '';
  return figure.toLocaleString('en', { maximumFractionDigits: figure < 10 ? 1 : 0 });
}
