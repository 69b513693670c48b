import { expect, test } from 'vitest';
import { foldRuns } from './fold-runs.ts';
import { rowsOf } from './layout-rows.ts';

const user = { type: 'user', text: 'Go' };
const answer = { type: 'assistant', text: 'Done', calls: [] };
const step = [
  { type: 'assistant', text: '', calls: [{ id: 'c', name: 'grep', arguments: '{}' }] },
  { type: 'result', call: 'c', text: '', status: 'ok' },
];
const steps = [...step, ...step, ...step];

function fold(bodies, open = false) {
  const records = bodies.map((body, at) => ({ ...body, id: `r${at}`, parent: `r${at - 1}`, at }));
  return foldRuns(rowsOf(records, { showReasoning: false, streaming: false }), () => open);
}
const kinds = (rows) => rows.map((row) => (row.kind === 'record' ? row.record.type : row.kind)).join(' ');

test('a finished run folds once the user goes on, and still leads to its records', () => {
  expect(kinds(fold([user, ...steps, answer]))).toBe('user calls calls calls reply');
  const rows = fold([user, ...steps, answer, user]);
  expect(kinds(rows)).toBe('user run reply user');
  expect(rows[1]).toMatchObject({ duration: 7, records: ['r1', 'r2', 'r3', 'r4', 'r5', 'r6'] });
  expect(kinds(fold([user, ...steps, answer, user], true))).toBe('user run calls calls calls reply user');
});

test('warnings stay in view, and so does a run that was stopped', () => {
  const caveat = { type: 'checkpoint', caveats: ['Not covered'] };
  expect(
    kinds(fold([user, ...steps, { type: 'checkpoint' }, caveat, { type: 'notice' }, answer, user])),
  ).toBe('user run checkpoint notice reply user');
  expect(kinds(fold([user, ...steps, user, answer, user]))).toBe('user calls calls calls user reply user');
});
