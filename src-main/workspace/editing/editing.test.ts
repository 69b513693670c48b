import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../core/errors.ts';
import { applyHunks } from './apply-hunks.ts';
import { parsePatch } from './parse-patch.ts';
import { replaceText } from './replace.ts';

const replace = async (text, quote, wanted, everywhere = false) =>
  (await replaceText('f', text, { quote, wanted, everywhere })).text;
const patched = async (text, body) =>
  (await applyHunks('f', text, parsePatch(`--- a/f\n+++ b/f\n${body}`)[0].hunks)).text;

test('a patch may rule its files off from each other', () => {
  const patch = ['x', 'y']
    .map((name) => createTwoFilesPatch(`a/${name}`, `b/${name}`, '1\n', '2\n'))
    .join('');
  expect(parsePatch(patch).map(({ to, hunks }) => [to, hunks[0].body])).toEqual([
    ['x', ['-1', '+2']],
    ['y', ['-1', '+2']],
  ]);
});

describe('replacing text', () => {
  test.each([
    ['trailing space in the file', 'a  \nb \nc\n', 'a\nb\nc', 'a\nB\nc', 'a  \nB \nc\n'],
    ['trailing space in the quote', 'a\nb\n', 'a \nb ', 'a \nc ', 'a\nc\n'],
    ['curly quotes inside a line', 'say(“it’s”, 1);\n', `"it's", 1`, `"it's", 2`, 'say(“it’s”, 2);\n'],
    ['an ellipsis and a dash', 'x\nwait… — 1\n', 'wait... - 1', 'wait... - 2', 'x\nwait… — 2\n'],
    [
      'too little indent',
      '    if (a) {\n      b;\n    }\n',
      'if (a) {\n  b;\n}',
      'if (a) {\n  b;\n\n  c;\n}',
      '    if (a) {\n      b;\n\n      c;\n    }\n',
    ],
    ['too much indent', 'a\n  b\n', '    a\n      b\n', '    a\n      c\n    d\n', 'a\n  c\nd\n'],
    [
      'spaces for tabs',
      'all:\n\techo a\n',
      'all:\n    echo a',
      'all:\n    echo b\n    echo c',
      'all:\n\techo b\n\techo c\n',
    ],
    ['a line ending that the file lacks', 'a\nb', 'b\n', 'c\n', 'a\nc'],
    ['a deletion', 'a\n  b \n  c\nd\n', 'b\nc\n', '', 'a\nd\n'],
    ['an exact match beside a loose one', '“a”\n"a"\n', '"a"', 'b', '“a”\nb\n'],
  ])('%s', async (_name, text, quote, wanted, expected) => {
    expect(await replace(text, quote, wanted)).toBe(expected);
  });

  test.each([
    ['two matches', 'a\nb\na\n', 'a', 'c', /matches 2 places in f \(lines 1, 3\)/],
    ['overlapping matches', 'aaa', 'aa', 'c', /matches 2 places/],
    ['two loose matches', ' a\n b\n  a\n  b\n', 'a\nb', 'c', /matches 2 places/],
    [
      'an uneven indent',
      'if a:\n  first()\nsecond()\n',
      'if a:\n  first()\n  second()',
      'c',
      /nearest lines:\n1\tif a:/,
    ],
    [
      'two spaces for a tab',
      'all:\n\techo a\n',
      'all:\n  echo a',
      'c',
      /indented with tabs, and your text with spaces/,
    ],
    ['spaces added among tabs', '\ta\n\tb\n', 'a\nb', 'a\n    c\nb', /indented with tabs/],
    [
      'a near miss',
      'x\nconst total = sum(a, b);\n',
      'const total = sum(a, c);',
      'c',
      /2\tconst total = sum\(a, b\);/,
    ],
    ['copied line numbers', 'a\nb\n', '1\ta\n2\tb', 'c', /line numbers/],
    ['part of an ellipsis', 'a…\n', 'a.', 'c', /not found/],
    ['no change', 'a', 'a', 'a', /the same/],
  ])('%s is refused', async (_name, text, quote, wanted, message) => {
    await expect(replace(text, quote, wanted)).rejects.toThrow(message);
  });

  test('a loose match leaves everything around it alone', async () => {
    const noise = fc
      .array(fc.constantFrom('“x” ', '\t', '…', ' \n', '\n', '—'))
      .map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(noise, noise, fc.constantFrom('', '  ', '\t'), async (above, below, indent) => {
        const file = (value) => `${above}\n${indent}it’s  \n${indent}v = ${value}\n${below}`;
        expect(await replace(file(1), "it's\nv = 1", "it's\nv = 2")).toBe(file(2));
      }),
      { seed: 4 },
    );
  });
});

describe('patches', () => {
  test.each([
    ['wrong counts and line numbers', 'a\nb\nc\n', '@@ -40,9 +40,1 @@\n a\n-b\n+B\n c\n', 'a\nB\nc\n'],
    ['no numbers', 'a\nb\n', '@@ ... @@\n-b\n+B\n', 'a\nB\n'],
    ['blank context with no mark', 'a\n\nb\n', '@@\n a\n\n-b\n+B\n\n\n', 'a\n\nB\n'],
    ['a line number between twins', 'x\nx\nx\n', '@@ -2 +2 @@\n-x\n+y\n', 'x\ny\nx\n'],
    [
      'an anchor between twins',
      'def a():\n  x\ndef b():\n  x\n',
      '@@ def b():\n-  x\n+  y\n',
      'def a():\n  x\ndef b():\n  y\n',
    ],
    ['hunks out of order', 'a\nb\nc\n', '@@\n-c\n+C\n@@\n-a\n+A\n', 'A\nb\nC\n'],
    ['a bare insertion', 'a\nb\n', '@@ -1,0 +2 @@\n+x\n', 'a\nx\nb\n'],
    ['a missing final newline, unmentioned', 'a\nb', '@@\n b\n+c\n', 'a\nb\nc'],
    ['only whole lines', 'ab\nb\n', '@@\n-b\n+c\n', 'ab\nc\n'],
    ['a shifted indent', '  a\n  b\n', '@@\n a\n-b\n+c\n', '  a\n  c\n'],
    ['a closing fence and prose', 'a\n', '@@ -1 +1 @@\r\n-a\r\n+b\r\n```\r\nThat is all.', 'b\n'],
    ['a mail signature', 'a\n', '@@ -1 +1 @@\n-a\n+b\n-- \n2.39.5\n', 'b\n'],
  ])('%s', async (_name, text, body, expected) => {
    expect(await patched(text, body)).toBe(expected);
  });

  test.each([
    ['x\nx\n', '@@ -9 +9 @@\n-x\n+y\n', /matches at lines 1, 2/],
    ['alpha\nbeta\n', '@@\n alpha\n-gamma\n+y\n', /Hunk 1 of f does not match.*\n1\talpha/],
    ['a\nb\n', '@@\n-a\n+A\nb\n+c\n', /Line 6 of the patch, "b", has no mark/],
    ['a\nb\n', '@@\n-a\n+A\n b\n@@\n-b\n+B\n', /cover the same lines/],
    ['a\n', '@@\n a\n', /changes no line/],
    ['a\n', '-a\n+b\n', /outside any hunk/],
  ])('%j with %j is refused', async (text, body, message) => {
    await expect(patched(text, body)).rejects.toThrow(message);
  });

  test.each([
    ['--- f.orig\t2024-01-01\n+++ f\t2024-01-02\n@@\n+a', 'f', 'f'],
    ['--- "a/caf\\303\\251"\n+++ "b/caf\\303\\251"\n@@\n+a', 'café', 'café'],
    ['diff --git a/x y b/x y\nnew file mode 100644\nindex 0..1', null, 'x y'],
    ['diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y', 'x', 'y'],
    ['*** Begin Patch\n*** Delete File: x\n*** End Patch', 'x', null],
    ['*** Begin Patch\n*** Update File: x\n*** Move to: y\n@@\n-a\n+b\n*** End Patch', 'x', 'y'],
  ])('%j names its files', (patch, from, to) => {
    expect(parsePatch(patch)).toMatchObject([{ from, to }]);
  });

  test('any jumble of patch lines applies or gets a clear error', async () => {
    const line = fc.oneof(
      fc.constantFrom(
        '--- a/f\n+++ b/f\n@@',
        '--- /dev/null',
        '+++ /dev/null',
        '+++ ',
        '@@ -1,2 +1 @@',
        '@@ -0,0 +9 @@',
        '@@ a',
      ),
      fc.constantFrom(
        ' a',
        '-a',
        '-',
        '+b',
        ' ',
        '',
        '-  c',
        '\\ No newline',
        'diff --git ',
        '*** Add File: f',
        '*** End of File',
      ),
      fc.string(),
    );
    await fc.assert(
      fc.asyncProperty(fc.boolean(), fc.array(line), async (headed, lines) => {
        try {
          for (const { hunks } of parsePatch((headed ? '--- a/f\n+++ b/f\n@@\n' : '') + lines.join('\n')))
            expect((await applyHunks('f', 'keep\na\n\nc\n', hunks)).text).toContain('keep\n');
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      }),
      { seed: 5, numRuns: 3000 },
    );
  });
});
