import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { editableText, replaceText } from './editing/replace.ts';
import { withLineFeeds } from './lines.ts';
import { decodeText, rewriteText } from './text.ts';

const RUNS = { seed: 2, numRuns: 300 };
const bytes = (text) => Buffer.from(text, 'latin1');

const FORMS = [
  { encoding: 'utf8', bom: [], words: ['é', '日本', '😀', '“q”'] },
  { encoding: 'utf8', bom: [0xef, 0xbb, 0xbf], words: ['é', '😀'] },
  { encoding: 'utf16le', bom: [0xff, 0xfe], words: ['\u0a41\u4100', '\u010a', '😀'] },
  { encoding: 'utf16be', bom: [0xfe, 0xff], words: ['\u4100\u0a41', '\u010a', '😀'] },
  { encoding: 'windows-1252', bom: [], words: ['café', '€', 'über'] },
  { encoding: 'windows-1251', bom: [], words: ['привет', 'мир'] },
  { encoding: 'shift_jis', bom: [], words: ['こんにちは', '表示', 'ソ'] },
  { encoding: 'gbk', bom: [], words: ['你好', '世界'] },
];

const files = fc.constantFrom(...FORMS).chain((form) =>
  fc.record({
    form: fc.constant(form),
    lines: fc.array(
      fc.record({
        text: fc
          .array(fc.constantFrom(...form.words, 'a', ' ', '\t', '}', '\rx'), { maxLength: 4 })
          .map((parts) => parts.join('')),
        ending: fc.constantFrom('\n', '\r\n', '\r\r\n'),
      }),
      { maxLength: 12 },
    ),
    last: fc.constantFrom('', 'end'),
    at: fc.nat(),
  }),
);

const store = ({ encoding, bom }, text) => Buffer.concat([Buffer.from(bom), iconv.encode(text, encoding)]);
const joined = (lines) => lines.map(({ text, ending }) => text + ending).join('');

test('a file written back as it was read keeps every byte', async () => {
  const anyBytes = fc.uint8Array().map((array) => Buffer.from(array.filter(Boolean)));
  const anyText = files.map(({ form, lines, last }) => store(form, joined(lines) + last));
  await fc.assert(
    fc.asyncProperty(fc.oneof(anyBytes, anyText), async (original) => {
      const text = await decodeText(original);
      expect(await rewriteText(original, text)).toEqual(original);
      expect(await rewriteText(original, withLineFeeds(text))).toEqual(original);
    }),
    RUNS,
  );
});

test('an edit changes only its own bytes, in every encoding and mix of line endings', async () => {
  await fc.assert(
    fc.asyncProperty(files, fc.constantFrom('\n', '\r\n'), async ({ form, lines, last, at }, ending) => {
      const index = at % (lines.length + 1);
      const around = (middle) =>
        store(
          form,
          `${joined(lines.slice(0, index))}${form.words[0]} ${middle}${ending}${joined(lines.slice(index))}${last}`,
        );
      const original = around('OLD');
      const change = { quote: 'OLD', wanted: 'ONE\nTWO', everywhere: false };
      const { text } = await replaceText('f', await editableText('f', original), change);
      expect(await rewriteText(original, text)).toEqual(around(`ONE${ending}TWO`));
    }),
    RUNS,
  );
});

test('any new text reads back as it was given', async () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', '\n', '\r\n', 'é'), { maxLength: 20 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...FORMS.slice(0, 4)), text, text, async (form, before, after) => {
      const written = await decodeText(await rewriteText(store(form, before), after));
      expect(withLineFeeds(written)).toBe(withLineFeeds(after));
    }),
    RUNS,
  );
});

test.each([
  ['a\r\nb\r\n', 'a\nx\nb\n', 'a\r\nx\r\nb\r\n'],
  ['a\r\nb\nc\r\n', 'A\nb\nC\n', 'A\r\nb\nC\r\n'],
  ['a\r\nb', 'a\nb\nc', 'a\r\nb\r\nc'],
  ['a\r\n', 'top\na\n', 'top\r\na\r\n'],
  ['a\n', 'a\r\nb\r\n', 'a\nb\n'],
  ['\xef\xbb\xbfa\n', '\uFEFFb\n', '\xef\xbb\xbfb\n'],
])('%j rewritten as %j is %j', async (original, text, expected) => {
  expect(await rewriteText(bytes(original), text)).toEqual(bytes(expected));
});

test.each([
  ['windows-1252', 'x=1\n#café\n'],
  ['windows-1252', '# Größe ändern\nname = "Müller"\n'],
  ['windows-1251', '// Проверка входных данных перед сохранением\nint x = 1;\n'],
  ['shift_jis', '// これは日本語のコメントです。入力を確認します。\nint x = 1;\n'],
])('%s is read as it was meant: %j', async (encoding, text) => {
  expect(await decodeText(Buffer.from(iconv.encode(text, encoding)))).toBe(text);
});

test('a character that the code page lacks is refused, not turned into a question mark', async () => {
  await expect(rewriteText(bytes('caf\xe9\n'), 'café\n😀\n')).rejects.toThrow(/has no "😀"/);
});

test('a stray byte in a UTF-8 file survives edits elsewhere, and guards its own line', async () => {
  const prose = '日本語のテキスト、そして “引用” です\n'.repeat(3);
  const original = Buffer.concat([Buffer.from(prose), bytes('x \xff\n')]);
  const text = await decodeText(original);
  expect(await rewriteText(original, `é\n${text}`)).toEqual(Buffer.concat([Buffer.from('é\n'), original]));
  await expect(rewriteText(original, text.replace('x', 'y'))).rejects.toThrow(
    /Line 4 has bytes that are not valid UTF-8/,
  );
});

test('binary content is not text', async () => {
  expect(await decodeText(bytes('\x7fELF\0\0'))).toBeNull();
  expect(await decodeText(bytes('\xff\xfe\0\0a\0\0\0'))).toBeNull();
});
