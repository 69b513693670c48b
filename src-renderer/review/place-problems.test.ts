import { expect, test } from 'vitest';
import { placeProblems } from './place-problems.ts';

test('problems follow their lines through hand edits, and go with a line that was rewritten', () => {
  const problems = [1, 2, 3].map((line) => ({ line, endLine: line, message: `at ${line}` }));
  expect(placeProblems(problems, ['a', 'b', 'c'], ['new', 'a', 'fixed', 'c'])).toEqual([
    { line: 2, endLine: 2, message: 'at 1' },
    { line: 4, endLine: 4, message: 'at 3' },
  ]);
  expect(placeProblems(problems, ['a', 'a', 'a'], ['a', 'a', 'a'])).toEqual(problems);
});
