import type { Row } from './layout-rows.ts';

/** Folding fewer rows than this would save no room. */
const FEWEST_FOLDED = 3;

/**
 * Puts one line in place of the steps of each finished run, or above them when `isOpen`. The newest run stays
 * as it is until the user goes on, so that nothing moves while they read it.
 */
export function foldRuns(rows: Row[], isOpen: (key: string, records: string[]) => boolean): Row[] {
  const lastMessage = rows.findLastIndex(isUserMessage);
  const shown: Row[] = [];
  let runStart = 0;
  for (const [index, row] of rows.entries()) {
    const endsRun = row.kind === 'reply' && row.record?.calls.length === 0;
    if (endsRun && index < lastMessage) shown.push(...fold(shown.splice(runStart), row, isOpen));
    else shown.push(row);
    if (endsRun || isUserMessage(row)) runStart = shown.length;
  }
  return shown;
}

function fold(
  run: Row[],
  answer: Extract<Row, { kind: 'reply' }>,
  isOpen: (key: string, records: string[]) => boolean,
): Row[] {
  const steps = run.filter(isStep);
  if (steps.length < FEWEST_FOLDED) return [...run, answer];

  const key = `run ${answer.key}`;
  const records = steps.flatMap((step) => step.records);
  const open = isOpen(key, records);
  const line: Row = {
    kind: 'run',
    key,
    records: open ? records.slice(0, 1) : records,
    open,
    duration: answer.turn?.duration,
    entries: steps.flatMap((step) => (step.kind === 'calls' ? step.entries : [])),
  };
  const start = run.findIndex(isStep);
  const rest = run.slice(start).filter((row) => open || !isStep(row));
  return [...run.slice(0, start), line, ...rest, { ...answer, turn: undefined }];
}

function isUserMessage(row: Row): boolean {
  return row.kind === 'record' && row.record.type === 'user';
}

/** Notices, plans and what a checkpoint could not cover stay in view. */
function isStep(row: Row): boolean {
  if (row.kind !== 'record') return true;
  return row.record.type === 'checkpoint' && row.record.kind !== 'restore' && !row.record.caveats?.length;
}
