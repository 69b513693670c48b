import { expect, test } from 'vitest';
import { rowsOf } from './layout-rows.ts';

const OPTIONS = { showReasoning: false, streaming: false };

const chain = (...bodies) =>
  bodies.map((body, index) => ({
    ...body,
    id: `r${index}`,
    parent: index ? `r${index - 1}` : null,
    at: index * 1000,
  }));
const user = { type: 'user', text: 'Go' };
const says = (text) => ({ type: 'assistant', text, calls: [] });
const calls = (name, id) => ({ type: 'assistant', text: '', calls: [{ id, name, arguments: '{}' }] });
const result = (call, text, status = 'ok') => ({ type: 'result', call, text, status });

test('reads merge across steps until one fails, even when a model repeats a call id', () => {
  const records = chain(
    user,
    calls('read_file', 'c'),
    result('c', 'first'),
    calls('read_file', 'c'),
    result('c', 'second'),
    calls('read_file', 'c'),
    result('c', 'missing', 'error'),
    says('Done'),
  );
  const [, reads, failed, reply] = rowsOf(records, OPTIONS);
  expect(reads.entries.map((entry) => entry.result.text)).toEqual(['first', 'second']);
  expect(reads.records).toEqual(['r1', 'r2', 'r3', 'r4']);
  expect(failed.entries.map((entry) => entry.result.text)).toEqual(['missing']);
  expect(reply.turn).toEqual({ duration: 7000, calls: 3 });
});

test('a plan stands in for the answer that it repeats, and a record with no row leads to the one before', () => {
  const rows = rowsOf(
    chain(user, says('Steps'), { type: 'plan', text: 'Steps' }, { type: 'todos', items: [] }),
    OPTIONS,
  );
  expect(rows.map((row) => row.records)).toEqual([['r0'], ['r2', 'r1', 'r3']]);
});

test('a streaming reply keeps its row when it is recorded', () => {
  const streaming = rowsOf(chain(user), { ...OPTIONS, streaming: true });
  const recorded = rowsOf(chain(user, says('Hello')), OPTIONS);
  expect(streaming.map((row) => row.key)).toEqual(recorded.map((row) => row.key));
});
