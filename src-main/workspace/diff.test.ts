import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeEdit, mergeThreeWay, unifiedDiff } from './diff.ts';
import { applyHunks } from './editing/apply-hunks.ts';
import { parsePatch } from './editing/parse-patch.ts';
import { placeholderWarning } from './placeholder.ts';

const RUNS = { seed: 3, numRuns: 500 };
const of = (text) => (text === null ? null : Buffer.from(text));
const numbered = (count, line = (n) => `line ${n}`) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');
const texts = fc
  .tuple(
    fc.array(fc.constantFrom('a', 'b', 'c', '', '  d', '-- e', '++ f', '@@'), { maxLength: 30, size: 'max' }),
    fc.constantFrom('', '\n'),
  )
  .map(([lines, end]) => lines.join('\n') + end);

test('a diff turns the old text into the new, for another reader and for apply_patch', async () => {
  await fc.assert(
    fc.asyncProperty(texts, texts, async (before, after) => {
      fc.pre(before !== after);
      const patch = await unifiedDiff('f', of(before), of(after));
      expect(applyPatch(before, patch)).toBe(after);
      const [file, ...others] = parsePatch(patch);
      expect(others).toEqual([]);
      expect((await applyHunks('f', before, file.hunks)).text).toBe(after);
    }),
    RUNS,
  );
});

test('an edit is described from its real bytes', async () => {
  expect(await describeEdit('f', null, of('a\nb'))).toMatchObject({ kind: 'created', added: 2, removed: 0 });
  expect(await describeEdit('f', of('a\n'), null)).toMatchObject({ kind: 'deleted', added: 0, removed: 1 });
  expect((await describeEdit('f', of('a\r\n'), of('a\n'))).patch).toBe(
    '--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-a\r\n+a\n',
  );
  expect((await describeEdit('f', of('a'), of('\uFEFFa'))).patch).toContain('only in their encoding');
  expect((await describeEdit('f', of('\0'), of('\0\0'))).patch).toContain('Binary files');
});

test('a large comparison leaves the thread free, and its patch is cut short', async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const edit = await describeEdit(
    'f',
    of(numbered(20_000)),
    of(numbered(20_000, (n) => (n % 2 ? `line ${n}` : `new ${n}`))),
  );
  clearInterval(timer);
  expect(edit).toMatchObject({ added: 10_000, removed: 10_000 });
  expect(edit.patch.length).toBeLessThan(13_000);
  expect(turns).toBeGreaterThan(0);
});

test('changes to different lines merge, whatever their sizes', async () => {
  const part = fc
    .array(fc.constantFrom('a\n', 'b\n', 'c\r\n'), { maxLength: 5 })
    .map((lines) => lines.join(''));
  await fc.assert(
    fc.asyncProperty(part, part, part, part, async (top, newTop, bottom, newBottom) => {
      const file = (first, second) => of(`${first}one\ntwo\n${second.toUpperCase()}`);
      const merged = await mergeThreeWay(file(top, bottom), file(newTop, bottom), file(top, newBottom));
      expect(merged).toEqual({ clean: true, content: file(newTop, newBottom) });
    }),
    RUNS,
  );
});

test('a conflict keeps both sides, in the encoding and line endings of the file', async () => {
  const wide = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  expect(await mergeThreeWay(wide('a\r\nz'), wide('b\r\nz'), wide('c\r\nz'))).toEqual({
    clean: false,
    content: wide('<<<<<<< current\r\nb\r\n=======\r\nc\r\n>>>>>>> incoming\r\nz'),
  });
  expect(await mergeThreeWay(of('a'), of('b'), null)).toEqual({ clean: false, content: of('b') });
  expect(await mergeThreeWay(of('\0a'), of('\0b'), of('\0c'))).toEqual({ clean: false, content: of('\0b') });
  expect(await mergeThreeWay(of('a'), of('a'), null)).toEqual({ clean: true, content: null });
});

test.each([
  '// ... existing code',
  '  # ... rest of the file unchanged ...',
  '/* rest of the code remains the same */',
  '{/* ... */}',
  '<!-- previous content here -->',
  '... existing methods ...',
  '// other functions omitted for brevity',
])('%j in place of code is a warning', (line) => {
  expect(placeholderWarning(of(numbered(300)), of(`${numbered(10)}${line}\n`))).toContain(
    'removes 289 lines',
  );
  expect(placeholderWarning(of(`${line}\n${numbered(300)}`), of(`${line}\n`))).toBeUndefined();
});

test.each([
  '  ...rest,',
  '  ...existing',
  '[...previous, item],',
  '    ...',
  '// Keep the existing order.',
  '// Loading...',
])('%j is no placeholder', (line) =>
  expect(placeholderWarning(of(numbered(300)), of(`${line}\n`))).toBeUndefined(),
);
