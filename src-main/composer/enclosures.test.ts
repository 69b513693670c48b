import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';

const mentions = (cass, text) => cass.call('composer.mentions', { chat: cass.chat.id, text });
const attach = (cass, name, content) =>
  cass.call('composer.attach', { name, base64: Buffer.from(content).toString('base64') });

test('mentions attach each file once, whatever punctuation follows, and other @ words are only text', async () => {
  const cass = await startCass({ files: { 'src/a.ts': 'A', 'src/b c.ts': 'B' } });
  const text = `See @src/a.ts, (@"src/b c.ts") and @src/a.ts:12. List @src/ for me@src/a.ts @types/node @. @${'x'.repeat(300)}`;
  expect(await mentions(cass, text)).toEqual({
    images: [],
    leftOut: [],
    attachments: [
      { name: 'src/a.ts', text: 'A' },
      { name: 'src/b c.ts', text: 'B' },
      { name: 'src/', text: 'a.ts\nb c.ts' },
    ],
  });
});

test('a mention never sends a secret or an outside file, through a link either', async () => {
  const cass = await startCass({
    files: { '.env': 'TOKEN=1', 'data.bin': '\0\0\0', '.npmrc': '//r.example/:_authToken=abc123' },
  });
  writeFileSync(join(cass.outside, 'notes'), 'private');
  symlinkSync(join(cass.root, '.env'), join(cass.root, 'harmless'));
  symlinkSync(cass.outside, join(cass.root, 'link'));

  const { attachments, leftOut } = await mentions(cass, '@harmless @link/notes @data.bin @.npmrc');
  expect(attachments).toEqual([]);
  expect(leftOut).toEqual([
    expect.stringMatching(/^harmless .*secrets/),
    expect.stringMatching(/^link\/notes .*outside the project/),
    expect.stringMatching(/^data.bin .*neither text/),
    expect.stringMatching(/^.npmrc .*secrets/),
  ]);
});

test('a dropped file is decoded, cut with a note when long, and refused when secret', async () => {
  const cass = await startCass();
  const utf16 = await attach(cass, 'a.txt', Buffer.from('\uFEFFcafé', 'utf16le'));
  expect(utf16.attachments).toEqual([{ name: 'a.txt', text: 'café' }]);

  const [long] = (await attach(cass, 'b.log', 'x'.repeat(150_000))).attachments;
  expect(long.name).toBe('b.log (start only)');
  expect(long.text).toMatch(/^x{100000}\n\[Cut here.*150000/);

  await expect(attach(cass, 'id_rsa', 'key')).rejects.toThrow('may hold secrets');
});
