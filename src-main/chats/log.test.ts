import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { readLog } from './log-reader.ts';
import { chatsOf } from './open-chats.ts';

const texts = (chat, type = 'user') =>
  chat.branch.filter((record) => record.type === type).map(({ text }) => text);

async function rewriteLog(cass, change) {
  await cass.engine.close();
  const { path } = cass.chat.log.file;
  writeFileSync(path, change(readFileSync(path, 'utf8')));
  return cass.restart();
}

test('a chat gets a file only once it holds more than notices', async () => {
  const cass = await startCass();
  await cass.command('/help');
  expect(existsSync(cass.chat.log.file.path)).toBe(false);
  await cass.send('Hello there');
  expect(await cass.call('chats.list', { project: cass.root })).toMatchObject([{ title: 'Hello there' }]);
  expect((await cass.restart()).chat.branch.map(({ type }) => type)).toEqual(['notice', 'user', 'assistant']);
});

test('a torn last line and a damaged record cost only themselves, and new records survive', async () => {
  let cass = await startCass();
  for (let number = 1; number <= 100; number++) cass.chat.append({ type: 'user', text: `message ${number}` });
  cass = await rewriteLog(cass, (log) => log.replace('"text":"message 50"}', '\0\0').slice(0, -20));

  expect(texts(cass.chat)).toHaveLength(98);
  expect(texts(cass.chat, 'notice')).toEqual([expect.stringContaining('Skipped 2 damaged lines')]);
  cass.chat.append({ type: 'user', text: 'new' });
  cass = await cass.restart();
  expect(texts(cass.chat).slice(-2)).toEqual(['message 99', 'new']);
  expect(texts(cass.chat, 'notice')).toHaveLength(1);
});

test('a log that an editor saved with a BOM, CRLF and blank lines opens whole', async () => {
  let cass = await startCass();
  await cass.send('Hello');
  const before = cass.chat.branch;
  cass = await rewriteLog(cass, (log) => `\uFEFF${log.replaceAll('\n', '\r\n\r\n')}`);
  expect(cass.chat.branch).toEqual(before);
});

test('a call left open by a crash gets an interrupted result, and the chat goes on', async () => {
  let cass = await startCass({ files: { a: 'a' } });
  await cass.runTool('read_file', { path: 'a' });
  cass = await rewriteLog(cass, (log) => log.slice(0, log.indexOf('{"type":"result"')));
  expect(cass.chat.branch.at(-1)).toMatchObject({ type: 'result', status: 'interrupted' });
  expect(await cass.send('Go on')).toBe('done');
});

test('a chat with a damaged header opens from its list', async () => {
  const first = await startCass();
  await first.send('Hello');
  const { path } = first.chat.log.file;
  await first.chat.close();
  writeFileSync(path, readFileSync(path, 'utf8').slice(10));
  const [listed] = await first.call('chats.list', { project: first.root });
  expect(texts(chatsOf(first.engine).open(listed.id))).toEqual(['Hello']);
});

test('a log from a newer Cass is refused and left alone', async () => {
  const cass = await startCass();
  await cass.send('Hello');
  await expect(rewriteLog(cass, (log) => log.replace('"version":1', '"version":99'))).rejects.toThrow(
    'newer Cass',
  );
  expect(existsSync(`${cass.chat.log.file.path}.lock`)).toBe(false);
});

test('branches, titles and options come back after a restart', async () => {
  const cass = await startCass();
  const first = cass.chat.append({ type: 'user', text: 'one' });
  cass.chat.append({ type: 'user', text: 'two' });
  cass.chat.moveHead(first.id);
  cass.chat.append({ type: 'user', text: 'three' });
  cass.chat.rename('Named');
  cass.chat.configure({ effort: 'high', mode: 'full-access' });

  const { chat } = await cass.restart();
  expect([texts(chat), chat.log.records.size, chat.log.title]).toEqual([['one', 'three'], 3, 'Named']);
  expect(chat.options).toMatchObject({ effort: 'high', mode: 'full-access' });
});

test('a headless resume has only the rights that its flags give', async () => {
  const cass = await startCass({ flags: { mode: 'full-access' } });
  await cass.send('Hello');
  expect((await cass.restart({ interactive: false, flags: {} })).chat.access).toBe('read-only');
});

test("a living owner keeps its chat, and a dead one's lock is taken at once", async () => {
  const cass = await startCass();
  await cass.send('Hello');
  await cass.chat.close();
  const script = `const { tryLock } = await import(process.argv[1]); tryLock(process.argv[2]); console.log('locked'); process.stdin.resume();`;
  const lockModule = new URL('../core/lock.ts', import.meta.url).href;
  const owner = spawn(process.execPath, [
    '--import=tsx',
    '--input-type=module',
    '-e',
    script,
    lockModule,
    `${cass.chat.log.file.path}.lock`,
  ]);
  await once(owner.stdout, 'data');

  expect(() => chatsOf(cass.engine).open(cass.chat.id)).toThrow(`another Cass (process ${owner.pid})`);
  owner.kill('SIGKILL');
  await once(owner, 'exit');
  expect(texts(chatsOf(cass.engine).open(cass.chat.id))).toEqual(['Hello']);
});

test('when the log cannot be written, the turn stops, and nothing is lost once it can', async () => {
  const cass = await startCass();
  const folder = dirname(cass.chat.log.file.path);
  mkdirSync(dirname(folder), { recursive: true });
  writeFileSync(folder, 'in the way');
  expect(await cass.send('Hello')).toBe('failed');
  expect(cass.chat.branch.at(-1).text).toContain('cannot be saved');
  expect(cass.model.requests).toHaveLength(0);

  rmSync(folder);
  expect(await cass.send('Again')).toBe('done');
  expect(texts((await cass.restart()).chat)).toEqual(['Hello', 'Again']);
});

test('the list survives a damaged index, and search finds titles and messages in any case', async () => {
  const cass = await startCass();
  cass.model.reply('The "Élan" parser (v1.2) is in\nsrc\\parse.');
  await cass.send('Where is it?');
  await cass.chat.close();
  writeFileSync(join(cass.project.stateFolder, 'chat-index.json'), '[{"id":');

  const search = (query) => cass.call('chats.search', { project: cass.root, query });
  expect(await search('"élan" parser (v1.2')).toMatchObject([
    { title: 'Where is it?', excerpt: 'The "Élan" parser (v1.2) is in src\\parse.' },
  ]);
  expect(await search('WHERE')).toHaveLength(1);
  expect(await search('assistant')).toEqual([]);
});

test('whatever bytes are damaged, the reader gives a tree that holds every untouched record', () => {
  const lines = Array.from({ length: 20 }, (_, n) =>
    JSON.stringify({
      type: 'user',
      id: `r${n}`,
      parent: n ? `r${Math.floor(n / 2)}` : null,
      at: n,
      text: 'é',
    }),
  );
  const damage = fc.array(fc.tuple(fc.nat(19), fc.nat(60), fc.string({ unit: 'binary', maxLength: 5 })));
  fc.assert(
    fc.property(damage, (hits) => {
      const damaged = [...lines];
      for (const [line, at, junk] of hits) damaged[line] = damaged[line].slice(0, at) + junk;
      const known = new Set([null]);
      for (const record of readLog(Buffer.from(damaged.join('\n'))).lines) {
        expect(known).toContain(record.parent);
        known.add(record.id);
      }
      lines.forEach((line, n) => expect(line !== damaged[n] || known.has(`r${n}`)).toBe(true));
    }),
    { seed: 1 },
  );
});

async function closedLongChat() {
  const cass = await startCass();
  const { id, log } = cass.chat;
  for (let turn = 0; turn < 600; turn++) cass.chat.append({ type: 'user', text: `${turn} `.repeat(600) });
  const whole = texts(cass.chat);
  await cass.chat.close();
  return { cass, id, path: log.file.path, whole };
}

test('a long chat opens whole, and requests that wait for it keep their order', async () => {
  const { cass, id, whole } = await closedLongChat();
  const [, , view] = await Promise.all([
    cass.call('chat.open', { chat: id }),
    cass.call('chat.rename', { chat: id, title: 'Long' }),
    cass.call('chat.open', { chat: id }),
  ]);
  expect(view.title).toBe('Long');
  expect(texts(chatsOf(cass.engine).open(id))).toEqual(whole);
});

test('what another Cass appends while a long chat loads is not lost', async () => {
  const { cass, id, path, whole } = await closedLongChat();
  const chats = chatsOf(cass.engine);
  let loaded = false;
  const loading = chats.preload(id).then(() => (loaded = true));
  let title;
  for (let round = 0; !loaded; round++) {
    appendFileSync(path, `${JSON.stringify({ type: 'title', text: (title = `Title ${round}`) })}\n`);
    await setImmediate();
  }
  await loading;
  expect(chats.open(id).log.title).toBe(title);
  expect(texts(chats.open(id))).toEqual(whole);
});

// The file is never edited: a change that breaks this test needs a migration.
test('a log of version 1, with every kind of line, opens whole', () => {
  const bytes = readFileSync(new URL('version-1.jsonl', import.meta.url));
  const [header, ...lines] = bytes
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(readLog(bytes)).toEqual({ header, lines, damaged: 0 });
});
