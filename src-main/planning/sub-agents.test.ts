import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { chatsOf } from '../chats/open-chats.ts';

const delegate = (prompt, more = {}) => ({ name: 'sub_agent', input: { prompt, ...more } });
const writeM = { calls: [{ name: 'write_file', input: { path: 'm', content: 'm' } }] };
const ofType = (chat, type) => chat.branch.filter((record) => record.type === type);

test('sub-agents run at once in fresh contexts, and their reports and usage join the parent', async () => {
  const cass = await startCass();
  const waiting = [];
  const meet = (request) =>
    new Promise((resolve) => {
      waiting.push(() => resolve(`Found ${request.messages.map(({ text }) => text).join()}`));
      if (waiting.length === 2) for (const answer of waiting) answer();
    });
  cass.model.reply({ calls: [delegate('A'), delegate('B')] }, meet, meet);
  await cass.send('Look into both');

  expect(cass.model.requests[1].tools).not.toContain('write_file');
  expect(cass.model.requests[3].messages.slice(-2).map(({ text }) => text)).toEqual(['Found A', 'Found B']);
  expect(ofType(cass.chat, 'usage')).toHaveLength(2);
  expect(await cass.call('chats.list', { project: cass.root })).toHaveLength(1);
  const transcript = await cass.call('chat.open', { chat: ofType(cass.chat, 'result')[0].child });
  expect(transcript.records.at(-1).text).toMatch(/^Found/);
});

test("a task sub-agent's review and checkpoint go through the parent", async () => {
  const cass = await startCass();
  cass.model.reply(writeM, 'Wrote it');
  const turn = cass.send('/agent task make m');
  const review = await cass.nextApproval();
  expect(review.subAgent).toBe('make m');
  review.answer({ approved: true });
  expect(await turn).toBe('done');
  expect([cass.read('m'), ofType(cass.chat, 'checkpoint').length]).toEqual(['m', 1]);

  await cass.send('Well?');
  expect(JSON.stringify(cass.model.requests.at(-1).messages)).toContain('Wrote it');
});

test('in plan mode a task sub-agent cannot write', async () => {
  const cass = await startCass({ flags: { mode: 'full-access', plan: true } });
  cass.model.reply({ calls: [delegate('make m', { mode: 'task' })] }, writeM);
  await cass.send('Go');
  expect(cass.model.requests[2].messages.at(-1).text).toContain('not allowed in plan mode');
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
});

test('a sub-agent can be stopped alone, and the parent goes on', async () => {
  const cass = await startCass();
  cass.model.reply({ calls: [delegate('A')] }, { text: 'Thinking', hold: new Promise(() => {}) });
  const turn = cass.send('Go');
  const child = await cass.until(() => Object.values(cass.chat.live.children)[0]);
  await cass.until(() => chatsOf(cass.engine).open(child).live.text);
  await cass.call('chat.cancel', { chat: child });
  expect(await turn).toBe('done');
  expect(ofType(cass.chat, 'result')[0].text).toContain('did not finish');
});

test('a profile sets the prompt, the model and the tools', async () => {
  const profile = '---\ndescription: Audits\nmodel: small\ntools: read_file, grep\n---\nBe suspicious.';
  const cass = await startCass({ files: { '.cass/agents/auditor.md': profile } });
  await cass.send('/agent check it --profile auditor');
  const [{ system, tools, body, messages }] = cass.model.requests;
  expect([system.endsWith('Be suspicious.'), tools, body.model, messages[0].text]).toEqual([
    true,
    ['grep', 'read_file'],
    'small',
    'check it',
  ]);
});

test('depth and number are bounded', async () => {
  const cass = await startCass({ interactive: false });
  cass.model.otherwise(({ messages, tools }) =>
    messages.length === 1 && tools.includes('sub_agent')
      ? { calls: Array.from({ length: 8 }, (_, n) => delegate(`Part ${n}`)) }
      : 'Done.',
  );
  let most = 0;
  cass.engine.listen(() => (most = Math.max(most, chatsOf(cass.engine).all.length - 1)));
  expect(await cass.send('Go')).toBe('done');
  expect(most).toBe(8);

  cass.model.otherwise(({ messages }) =>
    messages.at(-1).role === 'user' ? { calls: [delegate('Deeper')] } : messages.at(-1).text,
  );
  await cass.send('Again');
  expect(ofType(cass.chat, 'assistant').at(-1).text).toContain('no tool "sub_agent"');
});

test("two sub-agents that edit one file at once never lose each other's lines", async () => {
  const cass = await startCass({ files: { a: 'one\ntwo\n' }, flags: { mode: 'full-access' } });
  const waiting = [];
  const edit = ({ messages: [{ text }] }) =>
    new Promise((resolve) => {
      const input = { path: 'a', old_string: text, new_string: text.toUpperCase() };
      waiting.push(() => resolve({ calls: [{ name: 'edit_file', input }] }));
      if (waiting.length === 2) for (const answer of waiting) answer();
    });
  cass.model.reply({ calls: ['one', 'two'].map((word) => delegate(word, { mode: 'task' })) }, edit, edit);
  cass.model.otherwise(({ messages }) => messages.at(-1).text);
  await cass.send('Go');
  const claimed = ofType(cass.chat, 'result').filter(({ text }) => text.startsWith('Edited'));
  expect(cass.read('a').match(/ONE|TWO/g)).toHaveLength(claimed.length);
});

test.each(['cancel', 'close'])("a parent's %s ends its sub-agents and their questions", async (end) => {
  const cass = await startCass();
  cass.model.reply({ calls: ['A', 'B'].map((job) => delegate(job, { mode: 'task' })) }, writeM, writeM);
  void cass.send('Go');
  await cass.until(() => cass.chat.live.approvals.length === 2);
  await cass.chat[end]();
  expect([cass.chat.live.approvals, cass.chat.live.children]).toEqual([[], {}]);
  expect(chatsOf(cass.engine).all.filter(({ parent }) => parent)).toEqual([]);

  const later = await cass.restart();
  expect(await later.send('Go on')).toBe('done');
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
});

test('a report that was cut off is not passed off as whole', async () => {
  const cass = await startCass();
  cass.model.reply({ text: 'The callers are a, b', finish: 'length' });
  expect(await cass.send('/agent list the callers')).toBe('failed');
  expect(cass.chat.branch.at(-1).text).toMatch(/cut off[^]*The callers are a, b/);
});
