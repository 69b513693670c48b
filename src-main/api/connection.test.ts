import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { applyChange } from '#shared/views/chat-view.ts';
import { startCass } from '#testing/cass.ts';
import { viewersOf } from '../chats/viewers.ts';

test('a snapshot and the numbered changes after it add up to the same view', async () => {
  const cass = await startCass({ files: { a: 'alpha' } });
  const chat = cass.chat.id;
  let view = await cass.call('chat.open', { chat });
  cass.model.reply({
    text: 'Let me look.',
    pieceSize: 2,
    calls: [{ name: 'read_file', input: { path: 'a' } }],
  });
  await cass.send('Look');
  const latest = await cass.call('chat.open', { chat });

  for (const event of cass.events.filter(({ type }) => type === 'chat')) {
    expect(event.sequence).toBe(view.sequence + 1);
    view = applyChange(view, event.change, event.sequence);
  }
  expect(view).toEqual(latest);
});

test('a long chat opens with one page, older pages join up, and find reaches them all', async () => {
  const cass = await startCass();
  const chat = cass.chat.id;
  const ids = Array.from(
    { length: 1000 },
    (_, n) => cass.chat.append({ type: 'user', text: `Message ${n}` }).id,
  );
  let { records, hasOlder } = await cass.call('chat.open', { chat });
  expect(records.length).toBeLessThan(200);
  while (hasOlder) {
    const page = await cass.call('chat.page', { chat, before: records[0].id });
    [records, hasOlder] = [[...page.records, ...records], page.hasOlder];
  }
  expect(records.map(({ id }) => id)).toEqual(ids);
  expect(await cass.call('chat.find', { chat, query: 'message 0' })).toEqual([ids[0]]);
});

test('bad requests come back as errors that name the fault', async () => {
  const cass = await startCass();
  await expect(cass.call('constructor', {})).rejects.toThrow('no request "constructor"');
  await expect(cass.call('chat.open', { chat: '../x' })).rejects.toThrow('Bad input for chat.open');
  await expect(cass.call('chat.open', { chat: 'absent' })).rejects.toThrow('no chat absent');
  await expect(cass.call('project.open', { path: `${cass.root}/absent` })).rejects.toThrow('does not exist');
});

test('a chat that no view shows gives up its lock', async () => {
  const cass = await startCass();
  await cass.call('chat.open', { chat: cass.chat.id });
  await cass.send('Hello');
  await cass.call('chat.close', { chat: cass.chat.id });
  await vi.waitFor(() => expect(existsSync(`${cass.chat.log.file.path}.lock`)).toBe(false));
});

test('a chat that no view shows stays open while a question waits', async () => {
  const cass = await startCass();
  await cass.send('Hello');
  const scheduling = cass.send('/schedule in 1h shell touch m');
  const question = await cass.nextApproval();
  await viewersOf(cass.engine).release(cass.chat);
  expect(cass.chat.closed).toBe(false);
  question.answer({ approved: true });
  expect(await scheduling).toBe('done');
});

test('a chat is exported as Markdown that its own text cannot break, and deleted', async () => {
  const cass = await startCass({ files: { a: '```\ncode\n```' } });
  await cass.runTool('read_file', { path: 'a' });
  const { name, markdown } = await cass.call('chat.export', { chat: cass.chat.id });
  expect(name).toBe('use-read-file.md');
  expect(markdown).toMatch(/## You\n\nUse read_file\.[^]*````\n[^]*code[^]*\n````\n\n## Cass\n\nDone\./);

  await cass.call('chat.delete', { chat: cass.chat.id });
  expect(await cass.call('chats.list', { project: cass.root })).toEqual([]);
});
