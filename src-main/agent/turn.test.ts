import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { saveOutput } from '../chats/saved-output.ts';

const never = new Promise(() => {});
const read = (path) => ({ name: 'read_file', input: { path } });
const said = (request) => request.messages.map(({ role, text }) => `${role}: ${text}`);

function gate() {
  let open;
  const hold = new Promise((resolve) => (open = resolve));
  return { hold, open };
}

test('parallel calls are answered in the order that they were made, and each request extends the last', async () => {
  const cass = await startCass({ files: { a: 'alpha', b: 'beta' } });
  cass.model.reply(
    { calls: [{ name: 'grep', input: { pattern: 'alpha' } }, read('b')] },
    { calls: [read('a')] },
  );
  await cass.send('Look');
  await cass.send('Thanks');

  const bodies = cass.model.requests.map(({ body }) => body);
  expect(said(cass.model.requests[1]).slice(2)).toEqual([
    expect.stringContaining('alpha'),
    expect.stringContaining('beta'),
  ]);
  for (const [index, { messages, tools }] of bodies.slice(0, -1).entries()) {
    expect(JSON.stringify(bodies[index + 1].messages.slice(0, messages.length))).toBe(
      JSON.stringify(messages),
    );
    expect(bodies[index + 1].tools).toEqual(tools);
  }
});

test.each([
  [undefined, 11_000],
  [16_384, 6500],
])('the first request in a window of %s tokens is at most %i bytes', async (contextWindow, bytes) => {
  const cass = await startCass({ flags: { contextWindow } });
  await cass.send('Hello');
  expect(cass.model.requests[0].bytes).toBeLessThanOrEqual(bytes);
});

test('bad calls get errors that say how to mend them, and a null argument counts as absent', async () => {
  const cass = await startCass({ files: { a: 'alpha' } });
  expect((await cass.runTool('reed', {})).text).toMatch(/no tool "reed".*read_file/);
  expect((await cass.runTool('read_file', '{"path":')).text).toContain('not valid JSON');
  expect((await cass.runTool('read_file', { file: 'a' })).text).toMatch(/Wrong arguments[^]*path/);
  expect((await cass.runTool('read_file', { path: 'a', offset: null })).text).toContain('alpha');
});

test('a rare tool is described on demand, and goes through the same gate', async () => {
  const cass = await startCass({ flags: { contextWindow: 8000, mode: 'read-only' }, files: { 'a.md': '' } });
  expect((await cass.runTool('use_tool', { name: 'memory_read' })).text).toMatch(/"description"[^]*as \{\}/);
  expect((await cass.runTool('use_tool', { name: 'memory_read', arguments: {} })).summary).toBe('empty');
  const write = { name: 'memory_write', arguments: { content: 'x' } };
  expect(await cass.runTool('use_tool', write)).toMatchObject({ status: 'denied' });
  expect(cass.model.requests[0].tools).not.toContain('write_file');
});

test('long output reaches the model as head and tail, and the rest can be read', async () => {
  const cass = await startCass({ flags: { mode: 'full-access' }, settings: { modelResultLimit: 2000 } });
  const { text } = await cass.runTool('shell', { command: 'seq 1 5000' });
  expect(text.length).toBeLessThanOrEqual(2000);
  expect(text).toMatch(/^1\n2\n[^]*left out[^]*\n5000$/);

  cass.chat.configure({ mode: 'read-only' });
  const [, path] = /text is in (\S+):/.exec(text);
  expect((await cass.runTool('read_file', { path, offset: 2500, limit: 1 })).text).toContain('2500');
});

test('stopping a stream keeps what was shown, and the chat goes on', async () => {
  const cass = await startCass();
  cass.model.reply({ text: 'So far', hold: never });
  const turn = cass.send('Talk');
  await cass.until(() => cass.chat.live.text);
  await cass.call('chat.cancel', { chat: cass.chat.id });
  expect(await turn).toBe('cancelled');
  expect(await cass.send('Go on')).toBe('done');
  expect(said(cass.model.requests[1])).toEqual(['user: Talk', 'assistant: So far', 'user: Go on']);
});

test('stopping a command answers it and the calls after it', async () => {
  const cass = await startCass({ flags: { mode: 'full-access' } });
  cass.model.reply({ calls: [{ name: 'shell', input: { command: 'echo started; sleep 60' } }, read('a')] });
  const turn = cass.send('Run');
  await cass.until(() => Object.values(cass.chat.live.outputs).join().includes('started'));
  await cass.chat.cancel();
  expect(await turn).toBe('cancelled');
  expect(cass.chat.branch.filter(({ type }) => type === 'result')).toMatchObject([
    { status: 'cancelled' },
    { status: 'cancelled' },
  ]);
  expect(await cass.send('Go on')).toBe('done');
});

test('a message typed during a run can be edited, and is taken at the next step', async () => {
  const cass = await startCass({ files: { a: 'alpha' } });
  const { hold, open } = gate();
  cass.model.reply({ text: 'Looking', calls: [read('a')], hold });
  const turn = cass.send('Look');
  await cass.until(() => cass.chat.live.text);
  await cass.call('chat.send', { chat: cass.chat.id, text: 'Also b' });
  await cass.call('chat.editQueued', { chat: cass.chat.id, id: cass.chat.live.queue[0].id, text: 'Also c' });
  open();
  await turn;
  expect(cass.model.requests).toHaveLength(2);
  expect(said(cass.model.requests[1]).at(-1)).toBe('user: Also c');
});

test('a queued message outlives a quit, and is sent once', async () => {
  let cass = await startCass({ env: { GROQ_API_KEY: 'gsk-0123456789abcdef' } });
  cass.model.reply({ text: 'Working', hold: new Promise(() => {}) });
  void cass.send('First');
  await cass.until(() => cass.chat.live.text);
  const attachments = [{ name: 'a', text: 'A' }];
  await cass.call('chat.send', { chat: cass.chat.id, text: 'Use gsk-0123456789abcdef', attachments });

  cass = await cass.restart();
  expect(cass.chat.live.queue).toMatchObject([{ text: 'Use [key hidden]', attachments }]);
  await cass.send('Third');
  cass = await cass.restart();
  const said = cass.chat.branch.filter(({ type }) => type === 'user').map(({ text }) => text);
  expect([said, cass.chat.live.queue]).toEqual([['First', 'Use [key hidden]', 'Third'], []]);
});

test('an interrupting message stops the stream and is answered at once', async () => {
  const cass = await startCass();
  cass.model.reply({ text: 'Wrong way', hold: never }, 'Right way');
  void cass.send('Start');
  await cass.until(() => cass.chat.live.text);
  await cass.call('chat.send', { chat: cass.chat.id, text: 'Turn round', interrupt: true });
  await cass.until(() => cass.chat.branch.at(-1).text === 'Right way');
  expect(said(cass.model.requests[1]).at(-1)).toBe('user: Turn round');
});

test('a model that repeats one failing call is stopped, and the user asked', async () => {
  const cass = await startCass();
  cass.model.otherwise({ calls: [read('missing')] });
  const turn = cass.send('Look');
  (await cass.nextApproval()).answer({ approved: true });
  const question = await cass.nextApproval();
  expect(question.detail).toContain('failed 6 times');
  question.answer({ approved: false });
  expect(await turn).toBe('failed');
  expect(cass.model.requests).toHaveLength(6);
});

test('headless, --yes does not let a failing call repeat for ever', async () => {
  const cass = await startCass({ interactive: false, flags: { yes: true } });
  cass.model.otherwise({ calls: [read('missing')] });
  expect(await cass.send('Look')).toBe('failed');
  expect(cass.model.requests).toHaveLength(3);
});

test('a call that keeps failing is stopped even beside one that works', async () => {
  const cass = await startCass({ interactive: false });
  cass.model.reply(...Array(20).fill({ calls: [{ name: 'todos', input: { items: [] } }, read('nope')] }));
  expect(await cass.send('Go')).toBe('failed');
  expect(cass.model.requests).toHaveLength(3);
});

test('a number in quotes is taken as a number, and text stays text', async () => {
  const cass = await startCass({ files: { 7: 'one\ntwo\n' } });
  expect((await cass.runTool('read_file', { path: '7', offset: '2' })).text).toMatch(/^2\ttwo/);
  expect((await cass.runTool('read_file', { path: '7', offset: 'two' })).status).toBe('error');
});

test("a provider key in a command's output is neither shown nor saved", async () => {
  const key = 'sk-test-0123456789abcdefghijklmnop';
  const cass = await startCass({
    env: { OPENAI_API_KEY: key },
    files: { a: key },
    flags: { mode: 'full-access' },
  });
  const shown = [];
  cass.engine.listen(({ change }) => change?.type === 'output' && shown.push(change.text));
  await cass.runTool('shell', { command: 'cat a' });
  expect([shown.join(''), cass.read(await saveOutput(cass.chat, key))]).toEqual(
    Array(2).fill('[key hidden]'),
  );
});

test('a provider key that turns up in a message or a file is never stored', async () => {
  const key = 'sk-test-0123456789abcdefghijklmnop';
  const cass = await startCass({ env: { OPENAI_API_KEY: key }, files: { a: key } });
  cass.model.reply({ calls: [read('a')] });
  await cass.send(`My key is ${key}`);
  expect(cass.read(cass.chat.log.file.path)).not.toContain(key);
});
