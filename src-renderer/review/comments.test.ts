import { expect, test } from 'vitest';
import { shiftLine } from './comments.ts';

test.each([
  ['lines added above', { first: 2, last: 2, shift: 3 }, 13],
  ['lines added below', { first: 11, last: 11, shift: 3 }, 10],
  ['a break typed at its start', { first: 10, last: 9, shift: 1 }, 11],
  ['a break typed at its end', { first: 10, last: 10, shift: 1 }, 10],
  ['the lines around it removed', { first: 8, last: 12, shift: -5 }, 8],
])('a comment on line 10 follows %s', (_edit, shift, line) => {
  expect(shiftLine(10, [shift])).toBe(line);
});
