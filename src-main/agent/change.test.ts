import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { restore } from '#testing/checkpoints.ts';
import { chatsOf } from '../chats/open-chats.ts';

const edit = (path, old_string, new_string) => ({
  name: 'edit_file',
  input: { path, old_string, new_string },
});
const write = (path, content) => ({ name: 'write_file', input: { path, content } });
const told = (cass) =>
  cass.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ text }) => text);
const statuses = (chat) => chat.branch.filter(({ type }) => type === 'result').map(({ status }) => status);
const FIVE = 'one\ntwo\nthree\nfour\nfive\n';

async function propose(files, calls, options = {}) {
  const cass = await startCass({ files, ...options });
  cass.model.reply({ calls });
  const turn = cass.send('Change it');
  return { cass, turn, review: await cass.nextApproval() };
}

test('neighbouring edits are one review and one checkpoint, and nothing is written before approval', async () => {
  const { cass, turn, review } = await propose({ a: FIVE }, [
    edit('a', 'one', '1'),
    edit('a', '1\ntwo', '1\n2'),
    write('b', 'b\n'),
  ]);
  expect(review.files).toMatchObject([
    { path: 'a', added: 2, removed: 2 },
    { path: 'b', before: null, added: 1 },
  ]);
  expect([cass.read('a'), existsSync(join(cass.root, 'b'))]).toEqual([FIVE, false]);

  review.answer({ approved: true });
  await turn;
  expect([cass.read('a'), cass.read('b')]).toEqual(['1\n2\nthree\nfour\nfive\n', 'b\n']);
  expect(cass.chat.branch.filter(({ type }) => type === 'checkpoint')).toHaveLength(1);
});

test("a rejection gives the reason, and skips the step's later calls", async () => {
  const { cass, turn, review } = await propose({ a: FIVE }, [
    edit('a', 'one', '1'),
    { name: 'shell', input: { command: 'touch m' } },
  ]);
  review.answer({ approved: false, reason: 'Keep the words' });
  await turn;
  expect(statuses(cass.chat)).toEqual(['denied', 'skipped']);
  expect(told(cass)[0]).toContain('Keep the words');
  expect([cass.read('a'), existsSync(join(cass.root, 'm'))]).toEqual([FIVE, false]);
});

test("a hand edit lands on the file's own bytes, and the model hears what was changed, refused and said", async () => {
  const original = Buffer.from('x=1\r\n#caf\xE9\ny=1\r\n', 'latin1');
  const { cass, turn, review } = await propose({ a: original, b: 'b\n' }, [
    edit('a', 'x=1', 'x=2'),
    edit('b', 'b', 'c'),
  ]);
  const proposal = await cass.call('blob.text', { blob: review.files[0].after });
  review.answer({
    approved: true,
    files: [
      { path: 'a', text: proposal.replaceAll('\r\n', '\n').replace('x=2', 'x=3') },
      { path: 'b', text: null },
    ],
    comments: [{ path: 'a', line: 1, code: 'x=3', text: 'Three is safer' }],
  });
  await turn;

  expect(readFileSync(join(cass.root, 'a'), 'latin1')).toBe('x=3\r\n#caf\xE9\ny=1\r\n');
  expect(cass.read('b')).toBe('b\n');
  expect(told(cass)[0]).toMatch(/-x=2\s+\+x=3/);
  expect(told(cass)[1]).toMatch(/rejected the change to b[^]*a:1 \(x=3\): Three is safer/);
});

test('a file saved during the review is merged and shown again', async () => {
  const { cass, turn, review } = await propose({ a: FIVE }, [edit('a', 'one', '1')]);
  cass.write('a', FIVE.replace('five', 'mine'));
  review.answer({ approved: true });
  const again = await cass.nextApproval();
  expect(again.files[0].warning).toContain('changed on disk');
  expect(cass.read('a')).toBe(FIVE.replace('five', 'mine'));

  again.answer({ approved: true });
  await turn;
  expect(cass.read('a')).toBe('1\ntwo\nthree\nfour\nmine\n');
  expect(told(cass)[0]).toContain('+mine');
});

test('a pending review survives a restart, with what changed meanwhile', async () => {
  const before = await propose({ a: FIVE }, [edit('a', 'one', '1')]);
  const cass = await before.cass.restart();
  cass.write('a', FIVE.replace('five', 'mine'));
  await cass.call('chat.open', { chat: cass.chat.id });
  (await cass.nextApproval()).answer({ approved: true });
  await cass.chat.idle();
  expect(cass.read('a')).toBe('1\ntwo\nthree\nfour\nmine\n');
  expect(statuses(cass.chat)).toEqual(['ok']);
});

test('a change that landed just before a crash is not reviewed again, and can be undone', async () => {
  const { cass: before, turn, review } = await propose({ a: FIVE }, [edit('a', 'one', '1')]);
  const { path } = before.chat.log.file;
  const logAtReview = readFileSync(path);
  review.answer({ approved: true });
  await turn;
  await before.engine.close();
  writeFileSync(path, logAtReview);

  const cass = await before.restart();
  await cass.call('chat.open', { chat: cass.chat.id });
  await cass.until(() => !cass.chat.live.busy || cass.chat.live.approvals[0]);
  expect([cass.chat.live.approvals, statuses(cass.chat)]).toEqual([[], ['interrupted']]);
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe(FIVE);
});

test('a file that changed since the model read it is not overwritten until it is read again', async () => {
  const cass = await startCass({ files: { a: FIVE }, flags: { mode: 'full-access' } });
  await cass.runTool('read_file', { path: 'a' });
  cass.write('a', 'mine\n');
  expect((await cass.runTool('write_file', { path: 'a', content: 'theirs\n' })).text).toContain(
    'Read it again',
  );
  expect(cass.read('a')).toBe('mine\n');

  await cass.runTool('read_file', { path: 'a' });
  await cass.runTool('edit_file', edit('a', 'mine', 'ours').input);
  await cass.runTool('edit_file', edit('a', 'ours', 'yours').input);
  expect(cass.read('a')).toBe('yours\n');
});

const LONG = Array.from({ length: 300 }, (_, n) => `const v${n} = ${n};\n`).join('');
const PLACEHOLDER = `${LONG.split('\n').slice(0, 10).join('\n')}\n// ... existing code\n`;

test('a placeholder in place of real code is held even when edits apply at once', async () => {
  const { cass, turn, review } = await propose({ 'a.ts': LONG }, [write('a.ts', PLACEHOLDER)], {
    settings: { applyEditsAtOnce: true },
  });
  expect(review.files[0].warning).toBeTruthy();
  review.answer({ approved: false });
  await turn;
  expect(cass.read('a.ts')).toBe(LONG);
});

test('headless, edits apply, but a placeholder is refused', async () => {
  const cass = await startCass({
    files: { 'a.ts': LONG },
    interactive: false,
    flags: { mode: 'workspace-edit' },
  });
  expect(await cass.runTool('write_file', { path: 'a.ts', content: PLACEHOLDER })).toMatchObject({
    status: 'denied',
  });
  expect(await cass.runTool('write_file', { path: 'b', content: 'b' })).toMatchObject({
    edits: [{ kind: 'created' }],
  });
  expect(cass.read('a.ts')).toBe(LONG);
});

test("a worktree chat's memory goes to a folder that git ignores", async () => {
  const cass = await startCass({ git: true, flags: { mode: 'full-access' } });
  const { chat: id } = await cass.call('worktree.create', { project: cass.root });
  const chat = chatsOf(cass.engine).open(id);
  await chat.idle();
  cass.model.reply({ calls: [{ name: 'memory_write', input: { content: 'x' } }] });
  await cass.send('Remember', chat);
  expect(cass.read('.cass/.gitignore')).toBe('*\n');
});

test('a call that fails leaves the rest of its change to go ahead', async () => {
  const cass = await startCass({ files: { a: FIVE }, flags: { mode: 'full-access' } });
  cass.model.reply({ calls: [edit('a', 'absent', 'x'), edit('a', 'two', '2')] });
  await cass.send('Change it');
  expect(statuses(cass.chat)).toEqual(['error', 'ok']);
  expect(cass.read('a')).toBe(FIVE.replace('two', '2'));
});

test('a write cut off at the token limit is never run', async () => {
  const cass = await startCass({ files: { a: FIVE }, flags: { mode: 'full-access' } });
  cass.model.reply({ calls: [write('a', LONG)], finish: 'length' });
  expect(await cass.send('Rewrite it')).toBe('done');
  expect(told(cass)[0]).toContain('cut off');
  expect(cass.read('a')).toBe(FIVE);
});
