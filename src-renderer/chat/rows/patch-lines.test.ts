import { expect, test } from 'vitest';
import { patchLines } from './patch-lines.ts';

test('numbers each side, and takes lines that look like headers for what they are', () => {
  const patch =
    '--- a/x.sql\n+++ b/x.sql\n@@ -4,2 +4,2 @@\n keep\n--- old\n+++ new\n@@ -20 +20,2 @@\n+end\n\\ No newline\n';
  expect(patchLines(patch)).toEqual([
    { sign: ' ', number: 4, text: 'keep' },
    { sign: '-', number: 5, text: '-- old' },
    { sign: '+', number: 5, text: '++ new' },
    { text: '⋯' },
    { sign: '+', number: 20, text: 'end' },
    { text: 'No newline' },
  ]);
});
