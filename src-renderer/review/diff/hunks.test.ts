import { diffArrays } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describes, linesIn, locate, sizeOf, withHunk } from './hunks.ts';

function hunksOf(before, after) {
  const hunks = [];
  let [left, right, open] = [1, 1, undefined];
  for (const { added, removed, count } of diffArrays(before, after)) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { before: { start: left }, after: { start: right } }));
    if (!added) left += count;
    if (!removed) right += count;
    if (open) [open.before.end, open.after.end] = [left, right];
  }
  return hunks;
}

const applyEdit = (text, { span, lines }) => text.toSpliced(span.start - 1, sizeOf(span), ...lines);
const lines = fc.array(fc.constantFrom('a', 'b', 'c', ''), { minLength: 1, maxLength: 20, size: 'max' });

test('dropping hunks in any order gives the old text, and bringing them back the new', () => {
  fc.assert(
    fc.property(lines, lines, fc.infiniteStream(fc.nat()), (before, after, picks) => {
      let [text, hunks] = [after, hunksOf(before, after)];
      const dropped = [];
      while (hunks.length > 0) {
        const hunk = hunks[picks.next().value % hunks.length];
        dropped.splice(picks.next().value % (dropped.length + 1), 0, [
          hunk.before,
          linesIn(text, hunk.after),
        ]);
        text = applyEdit(text, { span: hunk.after, lines: linesIn(before, hunk.before) });
        hunks = withHunk(hunks, hunk, sizeOf(hunk.before), false);
        expect(describes(hunks, before, text)).toBe(true);
      }
      expect(text).toEqual(before);

      for (const [old, proposed] of dropped) {
        const span = locate(hunks, old);
        text = applyEdit(text, { span, lines: proposed });
        hunks = withHunk(hunks, { before: old, after: span }, proposed.length, true);
        expect(describes(hunks, before, text)).toBe(true);
      }
      expect(text).toEqual(after);
    }),
    { seed: 3 },
  );
});

test('a diff of an older text is recognised', () => {
  const hunks = hunksOf(['a', 'b', 'c'], ['a', 'x', 'c']);
  expect(describes(hunks, ['a', 'b', 'c'], ['a', 'x', 'c'])).toBe(true);
  expect(describes(hunks, ['a', 'b', 'c'], ['new', 'a', 'x', 'c'])).toBe(false);
  expect(describes(hunks, ['a', 'b', 'c'], ['a', 'x', 'typed'])).toBe(false);
});

test('lines that have been edited since have no place to come back to', () => {
  expect(locate(hunksOf(['a', 'b', 'c'], ['a', 'x', 'c']), { start: 2, end: 3 })).toBeUndefined();
});
