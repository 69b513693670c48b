import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';

const draft = (text) => ({ text, images: [], attachments: [] });
const save = (cass, text) => cass.call('composer.saveDraft', { chat: cass.chat.id, draft: draft(text) });
const read = (cass, chat = cass.chat.id) => cass.call('composer.draft', { chat });

test("a new chat's draft survives a restart, and moves with the chat once that is saved", async () => {
  const first = await startCass();
  await save(first, 'Half a thought');
  const cass = await first.restart();
  expect(await read(cass)).toEqual(draft('Half a thought'));

  await cass.send('Hello');
  await save(cass, 'The next');
  const blank = await cass.call('chat.create', { project: cass.root });
  expect(await read(cass, blank.id)).toBeNull();
  expect(await read(await cass.restart())).toEqual(draft('The next'));
});

test('history keeps the newest of each input', async () => {
  const cass = await startCass();
  for (const text of ['a', 'b', ' ', 'a'])
    await cass.call('composer.addToHistory', { chat: cass.chat.id, text });
  const again = await cass.restart();
  expect(await again.call('composer.history', { chat: again.chat.id })).toEqual(['b', 'a']);
});

test.each(['/key sk-half-typ', '  /KEY openai sk-whole', 'note\n/key sk-x'])(
  '%j is never stored',
  async (text) => {
    const cass = await startCass();
    await save(cass, text);
    await cass.call('composer.addToHistory', { chat: cass.chat.id, text });
    expect(await read(cass)).toBeNull();
    expect(await cass.call('composer.history', { chat: cass.chat.id })).toEqual([]);
  },
);

test('damaged files count as empty, and are replaced', async () => {
  const cass = await startCass();
  await save(cass, 'Lost');
  for (const name of ['drafts/new.json', 'input-history.json'])
    writeFileSync(join(cass.project.stateFolder, name), '{"vers');
  await cass.call('composer.addToHistory', { chat: cass.chat.id, text: 'a' });
  expect(await read(cass)).toBeNull();
  expect(await cass.call('composer.history', { chat: cass.chat.id })).toEqual(['a']);
});

test("a pane's draft survives a restart, unless it holds a key", async () => {
  const key = 'sk-0123456789abcdef';
  const first = await startCass({ env: { OPENAI_API_KEY: key } });
  await first.send('Hello');
  const chat = first.chat.id;
  await first.call('composer.savePaneDraft', { chat, pane: 'changes', json: '{"note":"Why?"}' });
  for (const note of ['Older', key])
    await first.call('composer.savePaneDraft', { chat, pane: 'review', json: JSON.stringify({ note }) });

  const cass = await first.restart();
  expect(await cass.call('composer.paneDraft', { chat, pane: 'changes' })).toBe('{"note":"Why?"}');
  expect(await cass.call('composer.paneDraft', { chat, pane: 'review' })).toBeNull();
});
