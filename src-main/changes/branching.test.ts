import { expect, test } from 'vitest';
import { lastOf } from '#shared/views/calls.ts';
import { startCass } from '#testing/cass.ts';

const texts = (request) => request.messages.map(({ text }) => text);
const write = (content) => ({ name: 'write_file', input: { path: 'a.txt', content } });

async function twoTurns(options) {
  const cass = await startCass(options);
  cass.model.reply('First answer', 'Second answer');
  await cass.send('First');
  await cass.send('Second');
  const idOf = (text) => [...cass.chat.log.records.values()].find((record) => record.text === text).id;
  return { cass, chat: cass.chat.id, idOf };
}

test('a branch hides what followed from the model, and the original can be taken up again after a restart', async () => {
  const { cass, chat, idOf } = await twoTurns();
  await cass.call('timeline.branch', { chat, record: idOf('First answer') });
  cass.model.reply('Other answer', 'Third answer');
  await cass.send('Other');
  expect(texts(cass.model.requests.at(-1))).toEqual(['First', 'First answer', 'Other']);

  const again = await cass.restart();
  expect(await again.call('timeline.nodes', { chat })).toHaveLength(6);
  await again.call('timeline.branch', { chat, record: idOf('Second answer') });
  await again.send('Third');
  expect(texts(cass.model.requests.at(-1))).toEqual([
    'First',
    'First answer',
    'Second',
    'Second answer',
    'Third',
  ]);
});

test('a branch from a tool call answers it as interrupted, and leaves the files alone', async () => {
  const cass = await startCass({ settings: { applyEditsAtOnce: true } });
  cass.model.reply({ calls: [write('one\n')] }, 'Written', 'Noted');
  await cass.send('Write it');
  const call = cass.chat.branch.find((record) => record.calls?.length && record.type === 'assistant');
  await cass.call('timeline.branch', { chat: cass.chat.id, record: call.id });

  expect(await cass.send('Wait')).toBe('done');
  expect(lastOf(cass.chat.branch, 'result').status).toBe('interrupted');
  expect(cass.read('a.txt')).toBe('one\n');
});

test('a message forks before itself, and an answer after the message that it answers', async () => {
  const { cass, chat, idOf } = await twoTurns({ settings: { applyEditsAtOnce: true } });
  const forkOf = (text) => cass.call('timeline.forkPoint', { chat, message: idOf(text) });
  expect(await forkOf('First')).toEqual({ record: null, changedFiles: false });
  expect(await forkOf('Second')).toEqual({ record: idOf('First answer'), changedFiles: false });

  cass.model.reply({ calls: [write('one\n')] }, 'Written');
  await cass.send('Third');
  expect(await forkOf('Written')).toEqual({ record: idOf('Third'), changedFiles: true });
});

test('a chat that is working does not branch', async () => {
  const { cass, chat, idOf } = await twoTurns();
  cass.model.reply({ calls: [write('one\n')] });
  void cass.send('Third');
  await cass.nextApproval();
  await expect(cass.call('timeline.branch', { chat, record: idOf('First') })).rejects.toThrow(
    'still working',
  );
});

test('headless, /branch lists the points and goes on from one', async () => {
  const { cass, idOf } = await twoTurns({ interactive: false });
  expect(await cass.command('/branch')).toContain(`${idOf('First answer')}  assistant: First answer`);
  await expect(cass.send('/branch nowhere')).rejects.toThrow('no point "nowhere"');

  await cass.send(`/branch ${idOf('First answer').toUpperCase()}`);
  expect(lastOf(cass.chat.branch, 'user').text).toBe('First');
  expect(await cass.command('/branch')).toContain('branch: Second');
});
