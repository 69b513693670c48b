import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutTimeline, toNode } from './timeline.ts';

const message = (id, parent) => toNode({ type: 'user', id, parent, at: 0, text: id });
const draw = (nodes, head, open = []) =>
  layOutTimeline(nodes, { head, open: new Set(open), showTools: true }).map(
    (row) => '  '.repeat(row.lane) + (row.type === 'entry' ? row.entry.text : `[${row.title}…${row.tip.id}]`),
  );

const forked = [message('a', null), message('b', 'a'), message('c', 'b'), message('d', 'a')];

test('the current branch is the trunk, and another hangs where it leaves', () => {
  expect(draw(forked, 'd')).toEqual(['a', '  [b…c]', 'd']);
  expect(draw(forked, 'd', ['b'])).toEqual(['a', '  [b…c]', '  b', '  c', 'd']);
  expect(draw(forked, 'c')).toEqual(['a', '  [d…d]', 'b', 'c']);
});

test('what followed the head stays in reach', () => {
  expect(draw(forked, 'b')).toEqual(['a', '  [d…d]', 'b', '  [c…c]']);
  expect(draw(forked, null)).toEqual(['  [a…c]', '    [d…d]']);
});

test('a notice alone makes no branch', () => {
  const notice = toNode({ type: 'notice', id: 'n', parent: 'a', at: 0, level: 'info', text: 'Saved' });
  expect(draw([message('a', null), notice, message('b', 'a')], 'b')).toEqual(['a', 'b']);
});

test('the results of several calls each name their call, even one whose arguments are cut short', () => {
  const calls = [
    { id: '1', name: 'shell', arguments: '{"command": "echo \\"hi\\"\\nls"}' },
    { id: '2', name: 'write_file', arguments: '{"path":"a.ts","content":"cut' },
  ];
  const result = (id, parent, call) =>
    toNode({ type: 'result', id, parent, at: 0, call, status: 'ok', summary: id });
  const reply = toNode({ type: 'assistant', id: 'a', parent: null, at: 0, text: ' ', calls });
  expect(draw([reply, result('exit 0', 'a', '1'), result('failed', 'exit 0', '2')], 'failed')).toEqual([
    '2 tool calls',
    'Run echo "hi" ls · exit 0',
    'Write · failed',
  ]);
});

test('any tree shows each record once and each leaf as a tip, in few lanes, with lines that meet', () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(), { minLength: 1, maxLength: 200, size: 'max' }),
      fc.nat(),
      (picks, pick) => {
        const nodes = picks.map((parent, id) =>
          message(`${id}`, id ? `${id - 1 - (parent % Math.min(id, 5))}` : null),
        );
        const ids = nodes.map(({ id }) => id);
        const head = ids[pick % ids.length];
        const rows = layOutTimeline(nodes, { head, open: new Set(ids), showTools: true });

        expect(rows.flatMap((row) => row.node?.id ?? []).sort()).toEqual(ids.toSorted());
        const leaves = ids.filter((id) => id !== head && !nodes.some(({ parent }) => parent === id));
        expect(rows.flatMap((row) => row.tip?.id ?? []).sort()).toEqual(leaves.sort());
        expect(Math.max(...rows.map(({ lane }) => lane))).toBeLessThanOrEqual(8);
        expect(rows.slice(1).map(({ above }) => above)).toEqual(rows.slice(0, -1).map(({ below }) => below));
      },
    ),
    { seed: 3, numRuns: 50 },
  );
});
