import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMarkdown } from './blocks.ts';

const LINES = [
  '',
  '',
  'text',
  '# Title',
  '- item',
  '  more',
  '1. one',
  '```',
  '> quote',
  '| a | b |',
  '|-|-|',
  '---',
  '    code',
  '[a]: /b',
  'see [a]',
  '<div>',
];

test('text that streams in ends as the same blocks as text parsed whole', () => {
  const documents = fc.tuple(
    fc.array(fc.constantFrom(...LINES), { maxLength: 25, size: 'max' }),
    fc.constantFrom('\n', '\r\n'),
  );
  fc.assert(
    fc.property(documents, fc.integer({ min: 1, max: 9 }), ([lines, ending], pieceSize) => {
      const text = lines.join(ending);
      let parsed = parseMarkdown('');
      for (let end = pieceSize; end < text.length + pieceSize; end += pieceSize) {
        parsed = parseMarkdown(text.slice(0, end), parsed);
      }
      expect([...parsed.blocks]).toEqual([...parseMarkdown(text).blocks]);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('settled blocks are not parsed again', () => {
  const before = parseMarkdown('One\n\nTwo\n\nThree\n\nFo');
  const after = parseMarkdown('One\n\nTwo\n\nThree\n\nFour', before);
  expect(after.blocks[0]).toBe(before.blocks[0]);
  expect(after.blocks.at(-1).raw).toBe('Four');
});
