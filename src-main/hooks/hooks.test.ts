import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { grantTrust, pendingTrust } from '../settings/trust.ts';
import { checkHooks, runHooks } from './run.ts';

const config = (write_file, edit_file = write_file) =>
  JSON.stringify({ after_tool: { write_file, edit_file } });
const start = (hooks, files = {}, trust = true) =>
  startCass({
    files: { '.cass/hooks.json': hooks, ...files },
    flags: { trust },
    settings: { applyEditsAtOnce: true, languageServers: false },
  });
const run = (cass, names, tool = 'edit_file', signal = new AbortController().signal) =>
  runHooks(
    cass.chat,
    names.map((name) => ({ path: resolve(cass.root, name), tool })),
    signal,
  );

test('nothing runs until it is trusted, and a changed file asks again', async () => {
  const cass = await start(config([{ command: 'touch m' }]), { a: '' }, false);
  checkHooks(cass.project);
  expect(pendingTrust(cass.project)).toMatchObject([{ detail: expect.stringContaining('touch m') }]);
  await run(cass, ['a']);
  expect(existsSync(join(cass.root, 'm'))).toBe(false);

  grantTrust(cass.project, pendingTrust(cass.project)[0]);
  await run(cass, ['a']);
  expect(existsSync(join(cass.root, 'm'))).toBe(true);

  cass.write('.cass/hooks.json', config([{ command: 'touch n' }]));
  await run(cass, ['a']);
  expect(existsSync(join(cass.root, 'n'))).toBe(false);
  expect(pendingTrust(cass.project)).toHaveLength(1);
});

test('each hook runs once for each matching file, and a patch counts as an edit', async () => {
  const log = (word) => [{ command: `echo ${word} {path} >> log`, glob: '*.py' }];
  const cass = await start(`\uFEFF${config(log('wrote'), log('edited'))}\r\n`, {
    'src/a.py': '',
    'b.py': '',
    'c.txt': '',
  });
  cass.write('../OUT/d.py', '');
  await run(cass, ['src/a.py', 'src/a.py', 'c.txt', 'deleted.py', '../OUT/d.py'], 'apply_patch');
  await run(cass, ['b.py'], 'write_file');
  expect(cass.read('log')).toBe('edited src/a.py\nwrote b.py\n');
});

test.each(['cat {path}', 'cat "{path}"', "cat '{path}'"])(
  '%s takes any name as one word',
  async (command) => {
    const names = ['a b', "it's", '$(touch m)', '`touch m`', '";touch m;"', '-n', '$&', 'a\ntouch m'];
    const cass = await start(
      config([{ command: `${command} >> log` }]),
      Object.fromEntries(names.map((name) => [name, 'x'])),
    );
    expect(await run(cass, names)).toBeUndefined();
    expect(cass.read('log')).toBe('x'.repeat(names.length));
    expect(readdirSync(cass.root)).not.toContain('m');
  },
);

test('an unusual name is kept out of a string that a second shell would read', async () => {
  const cass = await start(config([{ command: `sh -c 'cat {path}' >> log` }]), {
    plain: 'x',
    '$(touch m)': 'y',
  });
  expect(await run(cass, ['plain', '$(touch m)'])).toContain('cannot be made safe');
  expect(cass.read('log')).toBe('x');
  expect(readdirSync(cass.root)).not.toContain('m');
});

test('failures, timeouts and stops are reported, and the edit stands', async () => {
  const hooks = [
    { name: 'slow', command: 'sleep 60', timeout: 0.1 },
    { name: 'lint', command: 'echo E501 in {path}; exit 2' },
  ];
  const cass = await start(config(hooks));
  const { status, text } = await cass.runTool('write_file', { path: 'a.py', content: 'x' });
  expect([status, cass.read('a.py')]).toEqual(['ok', 'x']);
  expect(text).toContain('"slow" failed on a.py: timed out after 0.1 s');
  expect(text).toContain('"lint" failed on a.py: exit 2\nE501 in a.py');
  expect(await run(cass, ['a.py'], 'edit_file', AbortSignal.abort())).toContain('stopped');
});

test('a broken file is named, with its line', async () => {
  const cass = await start('{"after_tool": {\n"edit_file": [{"command": "touch m", "globs": "*.py"}]}}', {
    a: '',
  });
  checkHooks(cass.project);
  expect(await run(cass, ['a'])).toMatch(/hooks\.json, line 2: .*globs/);
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
});

test("/hooks init sets up prettier, whose changes share the edit's checkpoint and are not stale", async () => {
  const files = { '.prettierrc': '{}', 'package.json': '{}', '.gitignore': 'node_modules' };
  const cass = await startCass({ files, settings: { applyEditsAtOnce: true, languageServers: false } });
  symlinkSync(resolve('node_modules'), join(cass.root, 'node_modules'));
  expect(await cass.command('/hooks')).toContain('no hooks');
  expect(await cass.command('/hooks init')).toMatch(/^(?![^]*ruff)[^]*prettier --write/);
  await expect(cass.command('/hooks init')).rejects.toThrow('exists already');

  await cass.runTool('write_file', { path: 'a b.js', content: 'let   a=1' });
  expect(cass.read('a b.js')).toBe('let a = 1;\n');
  expect(cass.chat.branch.filter(({ type }) => type === 'checkpoint')).toHaveLength(1);
  expect(
    (await cass.runTool('edit_file', { path: 'a b.js', old_string: '1;', new_string: '2' })).status,
  ).toBe('ok');
  expect(cass.read('a b.js')).toBe('let a = 2;\n');
});

test('/hooks init falls back on ruff', async () => {
  const cass = await startCass();
  await cass.command('/hooks init');
  expect(JSON.parse(cass.read('.cass/hooks.json')).after_tool.edit_file).toEqual([
    { command: 'ruff format {path}', name: 'format', glob: '*.py' },
    { command: 'ruff check --fix {path}', name: 'lint', glob: '*.py' },
  ]);
});
