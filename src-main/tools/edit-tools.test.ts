import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';

const start = (files) => startCass({ files, settings: { applyEditsAtOnce: true } });
const bytes = (text) => Buffer.from(text, 'latin1');
const utf8 = (text) => Buffer.from(text).toString('latin1');

test.each([
  ['CRLF', 'a\r\nb\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\n'],
  ['mixed endings', 'a\r\nb\nc\r\nd\n', 'a\nb\nc', 'a\nB\nc', 'a\r\nB\nc\r\nd\n'],
  ['a legacy byte', 'x=1\n#caf\xe9\n', '1', '2', 'x=2\n#caf\xe9\n'],
  ['a byte order mark', '\xef\xbb\xbfx=1', '1', '2', '\xef\xbb\xbfx=2'],
  ['dollar patterns', 'A K B', 'K', "$$ $& $'", "A $$ $& $' B"],
  ['a loose match', utf8('“a”  \nb\nit’s 1\n'), "it's 1", "it's 2", utf8('“a”  \nb\nit’s 2\n')],
  ['tabs', 'all:\n\techo a\n', '    echo a', '    echo b', 'all:\n\techo b\n'],
])('edit_file changes only what was asked: %s', async (_name, before, old_string, new_string, after) => {
  const cass = await start({ once: bytes(before), all: bytes(before) });
  for (const path of ['once', 'all']) {
    const result = await cass.runTool('edit_file', {
      path,
      old_string,
      new_string,
      replace_all: path === 'all',
    });
    expect(result).toMatchObject({ status: 'ok', edits: [{ added: 1 }] });
    expect(readFileSync(join(cass.root, path), 'latin1')).toBe(after);
  }
});

test('edit_file keeps a link and a mode, and says why it cannot edit', async () => {
  const cass = await start({ 'Run.sh': 'a a a', 'x.bin': '\0a', mac: 'a\rb\r' });
  chmodSync(join(cass.root, 'Run.sh'), 0o755);
  symlinkSync('Run.sh', join(cass.root, 'link'));
  const edit = async (path, old_string, replace_all) =>
    (await cass.runTool('edit_file', { path, old_string, new_string: 'b', replace_all })).text;

  expect(await edit('link', 'a', true)).toContain('Replaced 3 places');
  expect(cass.read('Run.sh')).toBe('b b b');
  expect(lstatSync(join(cass.root, 'link')).isSymbolicLink()).toBe(true);
  expect(statSync(join(cass.root, 'Run.sh')).mode & 0o777).toBe(0o755);
  expect(await edit('run.bash', 'a')).toContain('Did you mean Run.sh?');
  expect(await edit('mac', 'a')).toContain('CR alone');
  expect(await edit('x.bin', 'a')).toContain('binary');
  expect(await edit('Run.sh', '')).toContain('old_string is empty');
});

test('write_file makes folders, keeps the form of a file, and spares one that changed since it was read', async () => {
  const cass = await start({ wide: Buffer.from('\uFEFFa\r\nb\r\n', 'utf16le'), notes: 'one' });
  await cass.runTool('write_file', { path: 'new/deep/f', content: 'a\r\nb' });
  expect(cass.read('new/deep/f')).toBe('a\r\nb');

  await cass.runTool('read_file', { path: 'wide' });
  await cass.runTool('write_file', { path: 'wide', content: 'a\nc\nd\n' });
  expect(readFileSync(join(cass.root, 'wide'), 'utf16le')).toBe('\uFEFFa\r\nc\r\nd\r\n');

  await cass.runTool('read_file', { path: 'notes' });
  cass.write('notes', 'mine');
  expect((await cass.runTool('write_file', { path: 'notes', content: 'two' })).text).toContain('has changed');
  expect(cass.read('notes')).toBe('mine');
});

test('a write that was cut off is not saved, and a placeholder is held for review', async () => {
  const original = 'code();\n'.repeat(300);
  const cass = await start({ f: original });
  await cass.runTool('read_file', { path: 'f' });
  cass.model.reply(
    { calls: [{ name: 'write_file', input: { path: 'f', content: 'half' } }], finish: 'length' },
    'Done.',
  );
  await cass.send('Write it.');
  expect(cass.chat.branch.findLast(({ type }) => type === 'result').text).toContain('cut off');

  const result = cass.runTool('write_file', {
    path: 'f',
    content: `${'code();\n'.repeat(10)}// ... existing code\n`,
  });
  const approval = await cass.nextApproval();
  expect(approval.files[0].warning).toContain('placeholder');
  approval.answer({ approved: false });
  await result;
  expect(cass.read('f')).toBe(original);
});

test('apply_patch edits, creates, moves and deletes, all or nothing', async () => {
  const cass = await start({ a: 'one\r\ntwo\r\n', gone: 'x\n', old: bytes('\0\xff') });
  const patch = [
    '--- a/a\n+++ b/a\n@@ -1,7 +1,7 @@\n one\n+half\n two',
    '--- /dev/null\n+++ b/sub/new\n@@ -0,0 +1 @@\n+fresh',
    'diff --git a/old b/moved\nrename from old\nrename to moved',
    '--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n',
  ].join('\n');
  expect((await cass.runTool('apply_patch', { patch: patch.replace('-x', '-y') })).status).toBe('error');
  expect(cass.read('a')).toBe('one\r\ntwo\r\n');

  expect((await cass.runTool('apply_patch', { patch })).edits).toHaveLength(5);
  expect([cass.read('a'), cass.read('sub/new')]).toEqual(['one\r\nhalf\r\ntwo\r\n', 'fresh\n']);
  expect(readFileSync(join(cass.root, 'moved'))).toEqual(bytes('\0\xff'));
  expect(['gone', 'old'].filter((name) => existsSync(join(cass.root, name)))).toEqual([]);
});

test.skipIf(process.platform === 'win32').each([0o755, 0o600])(
  'apply_patch moves a file with its mode %i',
  async (mode) => {
    const cass = await start({ run: 'x\n' });
    chmodSync(join(cass.root, 'run'), mode);
    await cass.runTool('apply_patch', { patch: '*** Update File: run\n*** Move to: bin/go\n@@\n-x\n+y' });
    expect([cass.read('bin/go'), statSync(join(cass.root, 'bin/go')).mode & 0o777]).toEqual(['y\n', mode]);
    expect(existsSync(join(cass.root, 'run'))).toBe(false);
  },
);

test('apply_patch refuses what would lose data', async () => {
  const cass = await start({ a: 'one\ntwo\n' });
  symlinkSync('a', join(cass.root, 'link'));
  const apply = async (patch) => (await cass.runTool('apply_patch', { patch })).text;
  expect(await apply('--- /dev/null\n+++ b/a\n@@\n+x')).toContain('exists already');
  expect(await apply('--- a/a\n+++ /dev/null\n@@\n-one')).toContain('only some of its lines');
  expect(await apply('*** Delete File: link')).toContain('symbolic link');
  expect(await apply('please fix it')).toContain('names no file');
  expect(cass.read('link')).toBe('one\ntwo\n');
});

test('a key that is hidden from the model is not overwritten by its mark', async () => {
  const key = 'sk-0123456789abcdefghijklmn';
  const cass = await startCass({
    files: { 'config.py': `KEY = "${key}"\nport = 1\n`, notes: 'a' },
    flags: { mode: 'full-access' },
    env: { OPENAI_API_KEY: key },
  });
  const seen = (await cass.runTool('read_file', { path: 'config.py' })).text.replaceAll(/^\d\t/gm, '');
  expect((await cass.runTool('write_file', { path: 'config.py', content: seen })).text).toContain(
    'would overwrite',
  );
  await cass.runTool('edit_file', { path: 'config.py', old_string: 'port = 1', new_string: 'port = 2' });
  expect(cass.read('config.py')).toBe(`KEY = "${key}"\nport = 2\n`);
  expect((await cass.runTool('write_file', { path: 'notes', content: seen })).status).toBe('ok');
});
