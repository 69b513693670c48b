import { existsSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

const shell = (command) => ({ calls: [{ name: 'shell', input: { command } }] });
const chatOf = ({ stdout }) => JSON.parse(stdout.split('\n')[0]).id;

test('headless, /undo takes back a command, and a conflict writes nothing and exits 1', async ({
  prepare,
}) => {
  const cass = await prepare({ files: { a: '1\n', b: 'b\n' }, args: ['--full-access'] });
  cass.model.reply(shell('echo 2 > a; rm b; touch c'), 'Done.');
  const chat = chatOf(await cass.cli('run', '--json', 'Go'));
  const run = (line) => cass.cli('run', '--resume', chat, line);

  expect(await run('/undo')).toMatchObject({ status: 0, stdout: expect.stringContaining('-2\n+1') });
  expect([readdirSync(cass.root), cass.read('a')]).toEqual([['a', 'b'], '1\n']);
  expect((await run('/redo')).status).toBe(0);
  cass.write('a', 'mine\n');
  expect(await run('/undo')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Conflict .* in a\./),
  });
  expect([readdirSync(cass.root), cass.read('a')]).toEqual([['a', 'c'], 'mine\n']);
});

test('a command that Cass is killed under can still be undone', async ({ prepare }) => {
  const cass = await prepare({ files: { a: '1\n', b: 'b\n' }, args: ['--full-access'] });
  cass.model.reply(shell('echo 2 > a'), shell('echo 3 > a; rm b; mkdir c; touch c/f; sleep 60'));
  const running = cass.start('run', '--json', 'Go');
  await expect.poll(() => existsSync(join(cass.root, 'c/f'))).toBe(true);
  running.child.kill('SIGKILL');
  const chat = chatOf(await running.finished);

  expect((await cass.cli('run', '--resume', chat, '/undo')).stdout).toContain('Cass ended while this ran');
  expect([readdirSync(cass.root), cass.read('a')]).toEqual([['a', 'b'], '2\n']);
});

test('a restore that is killed half way is all or nothing', async ({ prepare }) => {
  const names = Array.from({ length: 400 }, (_, index) => `f${index}`);
  const cass = await prepare({
    files: Object.fromEntries(names.map((name) => [name, 'old\n'])),
    args: ['--full-access'],
  });
  cass.model.reply(shell('for f in f*; do echo new > $f; done'), 'Done.');
  const chat = chatOf(await cass.cli('run', '--json', 'Go'));

  const running = cass.start('run', '--resume', chat, '/undo');
  const watcher = watch(cass.root, (_event, name) => names.includes(name) && running.child.kill('SIGKILL'));
  await running.finished;
  watcher.close();
  await cass.cli('run', '--resume', chat, '/diff');
  expect(readdirSync(cass.root)).toHaveLength(names.length);
  expect(new Set(names.map(cass.read)).size).toBe(1);
});

test("two processes in one project do not take each other's changes for their own", async ({ prepare }) => {
  const cass = await prepare({ files: { a: '1\n', b: '1\n' }, args: ['--full-access'] });
  cass.model.reply(shell('echo 2 > a; until [ -e ../OUT/go ]; do sleep 0.05; done'));
  const first = cass.start('run', '--json', 'Wait');
  await expect.poll(() => cass.read('a')).toBe('2\n');
  cass.model.reply(shell('echo 2 > b'), 'Done.', 'Done.');
  await cass.cli('run', 'Change b');
  cass.write('../OUT/go', '');

  await cass.cli('run', '--resume', chatOf(await first.finished), '/undo');
  expect([cass.read('a'), cass.read('b')]).toEqual(['1\n', '2\n']);
});
