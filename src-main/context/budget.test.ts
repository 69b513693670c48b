import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { equip } from '../agent/equipment.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { storeImage } from '../vision/images.ts';
import { fitContext } from './budget.ts';
import { messagesFor } from './messages.ts';

const lines = (count, word = 'line') =>
  Array.from({ length: count }, (_, n) => `${word} number ${n + 1} of the file\n`).join('');
const read = (path, offset, limit) => ({ name: 'read_file', input: { path, offset, limit } });
const isSummary = (request) => request.tools.length === 0;
const ofType = (chat, type) => chat.branch.filter((record) => record.type === type);
const wholeText = (request) => request.messages.map(({ text }) => text).join('\n');
const OVERFLOW = {
  error: { status: 400, body: { error: { code: 'context_length_exceeded', message: 'Too long.' } } },
};

function addTalk(chat, turns, size = 1500) {
  for (let turn = 0; turn < turns; turn++) {
    chat.append({ type: 'user', text: `Request ${turn}` });
    chat.append({
      type: 'assistant',
      text: `Answer ${turn} ${'word '.repeat(size / 5)}`,
      calls: [],
      finish: 'stop',
      model: 'm',
    });
  }
}

test('a task of 1,000 steps runs in a 16k window, and keeps its request and open todos', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`f${n}`, lines(20 + n * 12, `f${n}`)]),
  );
  const cass = await startCass({ files, flags: { contextWindow: 16_000 } });
  let steps = 0;
  cass.model.reply({
    calls: [{ name: 'todos', input: { items: [{ text: 'Mind the gap', status: 'in_progress' }] } }],
  });
  cass.model.otherwise((request) => {
    if (isSummary(request)) return `Read many files. ${'More. '.repeat(2000)}`;
    return ++steps < 1000 ? { text: `Step ${steps}`, calls: [read(`f${(steps * 7) % 40}`)] } : 'Finished';
  });

  expect(await cass.send('Survey every file, exactly so.')).toBe('done');
  expect(ofType(cass.chat, 'result').filter(({ status }) => status === 'ok')).toHaveLength(1000);
  expect(Math.max(...cass.model.requests.map(({ bytes }) => bytes / 4))).toBeLessThan(16_000 * 0.9);
  expect(wholeText(cass.model.requests.at(-1))).toMatch(/Survey every file, exactly so\.[^]*Mind the gap/);
}, 240_000);

test('a later read supersedes only the reads whose lines it covers, and only in a batch', async () => {
  const cass = await startCass({ files: { a: lines(600) }, flags: { contextWindow: 40_000 } });
  const calls = [
    read('a', 1, 50),
    read('a', 1, 50),
    read('a', 40, 560),
    read('a', 500, 100),
    read('a', 1, 550),
    read('a', 1, 560),
  ];
  cass.model.reply(...calls.map((call) => ({ calls: [call] })));
  await cass.send('Read');

  const superseded = (request) =>
    request.messages.filter(({ role }) => role === 'tool').map(({ text }) => text.includes('Superseded'));
  expect(superseded(cass.model.requests[4])).toEqual([false, false, false, false]);
  expect(superseded(cass.model.requests[6])).toEqual([true, true, true, false, true, false]);
  expect(ofType(cass.chat, 'result')[0].text).toContain('line number 1 ');
});

test('old output is shrunk, with a way back, before anything is summarised', async () => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`f${n}`, lines(110, `f${n}`)]));
  const cass = await startCass({ files, flags: { contextWindow: 16_000 } });
  cass.model.reply(...Object.keys(files).map((path) => ({ calls: [read(path)] })));
  await cass.send('Read');
  expect(wholeText(cass.model.requests.at(-1))).toContain('Read f0 lines 1-110 again');
  expect(cass.model.requests.some(isSummary)).toBe(false);
});

test('reported usage corrects the estimate', async () => {
  const cass = await startCass({ flags: { contextWindow: 100_000 } });
  addTalk(cass.chat, 10);
  cass.model.reply({ text: 'Heavy', usage: { input: 80_000 } }, 'The summary');
  await cass.send('One');
  await cass.send('Two');
  expect(wholeText(cass.model.requests.at(-1))).toContain('The summary');
});

test('/compress passes its focus on, keeps six messages and what is pinned, and leaves out what is dropped', async () => {
  const cass = await startCass();
  addTalk(cass.chat, 8);
  const [pinned, dropped] = [cass.chat.branch[1], cass.chat.branch[2]];
  await cass.call('context.mark', { chat: cass.chat.id, record: pinned.id, state: 'pinned' });
  await cass.call('context.mark', { chat: cass.chat.id, record: dropped.id, state: 'dropped' });
  cass.model.reply('The gist');
  expect(await cass.command('/compress the parser')).toContain('Compacted');
  expect(wholeText(cass.model.requests[0])).toContain('Focus on: the parser');

  await cass.send('Next');
  const request = cass.model.requests[1];
  expect(wholeText(request)).toMatch(/Request 0[^]*The gist[^]*Answer 0[^]*Answer 5/);
  expect(wholeText(request)).not.toMatch(/Request 1|Answer 4/);
  const report = await cass.call('context.report', { chat: cass.chat.id });
  expect(report.summary).toContain('The gist');
  expect(report.items.find(({ record }) => record === pinned.id).mark).toBe('pinned');
});

test('on an overflow error the chat is compacted and the request sent again', async () => {
  const cass = await startCass();
  addTalk(cass.chat, 20);
  cass.model.reply(OVERFLOW, 'The gist', 'Answered');
  expect(await cass.send('Next')).toBe('done');
  expect(cass.model.requests[2].bytes).toBeLessThan(cass.model.requests[0].bytes * 0.7);
});

test('a provider that always says overflow gets three tries, and the cause is shown', async () => {
  const cass = await startCass();
  addTalk(cass.chat, 20);
  cass.model.otherwise((request) => (isSummary(request) ? 'The gist' : OVERFLOW));
  expect(await cass.send('Next')).toBe('failed');
  expect(cass.model.requests.filter((request) => !isSummary(request)).length).toBeLessThanOrEqual(3);
  expect(cass.chat.branch.at(-1)).toMatchObject({
    level: 'error',
    text: expect.stringContaining('Too long'),
  });
});

test('empty summaries are tried twice, then the context is trimmed without a model', async () => {
  const cass = await startCass({ flags: { contextWindow: 16_000 } });
  addTalk(cass.chat, 40);
  cass.model.otherwise((request) => (isSummary(request) ? '' : 'Answered'));
  expect(await cass.send('Next')).toBe('done');
  expect(cass.model.requests.filter(isSummary)).toHaveLength(2);
  expect(ofType(cass.chat, 'notice')[0].text).toContain('it was empty');
  expect(ofType(cass.chat, 'user')).toHaveLength(41);
});

test('a fixed prompt larger than the window is refused at once, with the cause', async () => {
  const cass = await startCass({ files: { 'AGENTS.md': lines(1000) }, flags: { contextWindow: 4000 } });
  addTalk(cass.chat, 5);
  expect(await cass.send('Hello')).toBe('failed');
  expect(cass.chat.branch.at(-1).text).toContain('leaves no room');
  expect(cass.model.requests).toHaveLength(0);
});

test('a message larger than the window is cut, with a way to the rest', async () => {
  const cass = await startCass({ flags: { contextWindow: 16_000 } });
  expect(await cass.send(`Start ${'漢字 '.repeat(100_000)} end`)).toBe('done');
  expect(cass.model.requests[0].bytes / 4).toBeLessThan(16_000);
  expect(wholeText(cass.model.requests[0])).toMatch(/^Start [^]*whole text is in [^]* end$/);
  expect(ofType(cass.chat, 'notice')[0].text).toMatch(/^"Start 漢字.* does not fit/);
});

test('calls and results stay paired under every cut, cancel, branch and compaction', async () => {
  const cass = await startCass();
  const action = fc.tuple(
    fc.constantFrom('user', 'reply', 'result', 'result', 'briefing', 'compact', 'branch', 'drop'),
    fc.nat(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 40 }), async (actions) => {
      const chat = chatsOf(cass.engine).create(cass.project);
      const ids = [];
      for (const [kind, number] of actions) {
        const some = chat.branch[number % chat.branch.length]?.id ?? null;
        if (kind === 'user') chat.append({ type: 'user', text: 'u' });
        if (kind === 'briefing') chat.append({ type: 'briefing', title: 't', text: 'b' });
        if (kind === 'compact')
          chat.append({ type: 'compaction', summary: 's', digest: 's', firstKept: some });
        if (kind === 'branch') chat.moveHead(some);
        if (kind === 'drop') chat.append({ type: 'mark', target: some ?? '', state: 'dropped' });
        if (kind === 'result')
          chat.append({
            type: 'result',
            call: ids.at(-1 - (number % 4)) ?? '',
            status: 'ok',
            text: 'r',
            summary: '',
          });
        if (kind === 'reply') {
          const calls = Array.from({ length: number % 4 }, () => ({
            id: `c${ids.push(`c${ids.length + 1}`)}`,
            name: 'n',
            arguments: '{}',
          }));
          chat.append({ type: 'assistant', text: 'a', calls, finish: 'stop', model: 'm' });
        }
      }

      let open = [];
      for (const message of await messagesFor(chat)) {
        if (message.role === 'tool') expect(message.call).toBe(open.shift());
        else expect(open).toEqual([]);
        if (message.role === 'assistant') open = message.calls.map(({ id }) => id);
      }
      expect(open).toEqual([]);
      await chat.close();
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.each([
  ['absent', () => ({ input: 0 })],
  ['constant and small', () => ({ input: 10 })],
  ['constant and large', () => ({ input: 15_000 })],
  ['impossibly large', (step) => ({ input: 5_000_000 + step })],
])(
  'reported usage that is %s neither overfills the window nor compacts every step',
  async (_kind, usageAt) => {
    const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}`, lines(100, `f${n}`)]));
    const cass = await startCass({ files, flags: { contextWindow: 16_000 } });
    let step = 0;
    cass.model.otherwise((request) => {
      if (isSummary(request)) return 'The gist';
      return step < 30 ? { calls: [read(`f${step}`)], usage: usageAt(step++) } : 'Finished';
    });
    expect(await cass.send('Survey')).toBe('done');
    expect(Math.max(...cass.model.requests.map(({ bytes }) => bytes / 4))).toBeLessThan(16_000);
    expect(cass.model.requests.filter(isSummary).length).toBeLessThan(3);
    expect(cass.model.requests.at(-1).messages.at(-1).text).toContain('f29 number 50 ');
  },
);

test('requests stay word for word while the recent messages leave room for them', async () => {
  const cass = await startCass({ flags: { contextWindow: 16_000 } });
  const requests = [1, 2, 3, 4, 5].map((number) => lines(80, `rule${number}`));
  for (const text of requests) {
    cass.chat.append({ type: 'user', text });
    addTalk(cass.chat, 1, 6000);
  }
  addTalk(cass.chat, 3, 10);
  await cass.send('Next');
  const [{ summary }] = ofType(cass.chat, 'compaction');
  for (const text of requests) expect(summary).toContain(text);
});

test('a summary made for a large window, or a full board, does not jam a small one', async () => {
  const large = await startCass({ flags: { contextWindow: 200_000 } });
  const items = Array.from({ length: 200 }, (_, n) => ({ id: `${n}`, text: lines(10), status: 'todo' }));
  large.chat.append({ type: 'todos', items });
  for (let turn = 0; turn < 30; turn++) large.chat.append({ type: 'user', text: lines(100) });
  addTalk(large.chat, 1, 10);
  large.model.reply(lines(400));
  await large.command('/compress');
  await large.command('/compress');

  const small = await large.restart({ flags: { contextWindow: 8000 } });
  expect(await small.send('Next')).toBe('done');
  expect(small.model.requests.at(-1).bytes / 4).toBeLessThan(8000);
});

test('a limit on messages holds, without a summary at every step', async () => {
  const cass = await startCass({ files: { a: 'a' }, settings: { contextMessageLimit: 6 } });
  let step = 0;
  cass.model.otherwise((request) => (isSummary(request) || step++ >= 12 ? 'Done' : { calls: [read('a')] }));
  await cass.send('Read');
  expect(Math.max(...cass.model.requests.map(({ messages }) => messages.length))).toBeLessThanOrEqual(6);
  expect(cass.model.requests.filter(isSummary).length).toBeLessThanOrEqual(6);
});

test('a pin brings shortened output back, keeps images through a summary, and belongs to its branch', async () => {
  const cass = await startCass({ files: { a: lines(50) } });
  const { chat } = cass;
  const icon = readFileSync(new URL('../../resources/icon.png', import.meta.url));
  const picture = chat.append({
    type: 'user',
    text: 'Look',
    images: [await storeImage(cass.engine, icon, 'a')],
  });
  const output = await cass.runTool('read_file', { path: 'a' });
  chat.append({ type: 'elision', notes: { [output.id]: '[Left out]' } });
  const beforePins = chat.log.head;
  for (const { id } of [picture, output])
    await cass.call('context.mark', { chat: chat.id, record: id, state: 'pinned' });
  addTalk(chat, 4);
  await cass.command('/compress');
  await cass.send('Next');
  expect(wholeText(cass.model.requests.at(-1))).toContain('line number 50 ');
  expect(cass.model.requests.at(-1).messages.flatMap(({ images = [] }) => images)).toHaveLength(1);

  chat.moveHead(beforePins);
  await cass.send('Another way');
  expect(wholeText(cass.model.requests.at(-1))).not.toMatch(/line number 50|Pinned|compacted/);
});

test("a dropped reply takes its calls' arguments with it", async () => {
  const cass = await startCass({ flags: { mode: 'full-access' } });
  await cass.runTool('write_file', { path: 'a', content: 'A private note' });
  const [{ id }] = ofType(cass.chat, 'assistant');
  await cass.call('context.mark', { chat: cass.chat.id, record: id, state: 'dropped' });
  await cass.send('Next');
  await cass.command('/compress');
  expect(JSON.stringify(cass.model.requests.slice(2))).not.toContain('A private note');
});

test('whatever a chat holds, and however small the window, the request fits', async () => {
  const cass = await startCass();
  cass.model.otherwise('要約 '.repeat(5000));
  const { model, forStep } = await equip(cass.chat);
  const { prompt } = forStep();
  const text = fc.tuple(fc.constantFrom('word ', '漢字', '😀\n'), fc.constantFrom(1, 50, 900, 20_000));
  const part = fc.tuple(fc.constantFrom('user', 'reply', 'thought', 'calls', 'write', 'pin', 'todos'), text);
  const windows = fc.array(fc.constantFrom(4096, 5001, 8192, 33_333), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 12 }), windows, async (parts, sizes) => {
      const chat = chatsOf(cass.engine).create(cass.project);
      const reply = (more) =>
        chat.append({ type: 'assistant', text: 'a', calls: [], finish: 'stop', model: 'm', ...more });
      for (const contextWindow of sizes) {
        for (const [kind, [word, times]] of parts) {
          const text = word.repeat(times);
          if (kind === 'user') chat.append({ type: 'user', text });
          if (kind === 'reply') reply({ text });
          if (kind === 'thought') reply({ reasoning: text });
          if (kind === 'pin') chat.append({ type: 'mark', target: chat.log.head ?? '', state: 'pinned' });
          if (kind === 'todos') chat.append({ type: 'todos', items: [{ id: 'a', text, status: 'todo' }] });
          if (kind !== 'calls' && kind !== 'write') continue;
          const call = (id) => ({ id, name: 'n', arguments: kind === 'write' ? text : '{}' });
          for (const { id } of reply({ calls: ['a', 'b', 'c'].map(call) }).calls)
            chat.append({ type: 'result', call: id, status: 'ok', text, summary: '' });
        }
        if (parts.length % 2) chat.append({ type: 'user', text: 'Go on' });
        const sized = { ...model, info: { ...model.info, contextWindow } };
        await fitContext(chat, sized, prompt, new AbortController().signal);
        const sent = JSON.stringify([prompt, await messagesFor(chat)]);
        expect(Buffer.byteLength(sent) / 4).toBeLessThan(contextWindow);
      }
      await chat.close();
    }),
    { seed: 11, numRuns: 40 },
  );
});
