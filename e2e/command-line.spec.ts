import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import manifest from '../package.json' with { type: 'json' };
import { expect, test } from './fixtures.ts';

const EDIT = {
  calls: [{ name: 'edit_file', input: { path: 'a.txt', old_string: 'one', new_string: 'two' } }],
};
const READ = { calls: [{ name: 'read_file', input: { path: 'a.txt' } }] };
const TOUCH = { calls: [{ name: 'shell', input: { command: 'touch made' } }] };
const files = { 'a.txt': 'one\n' };

const chatIdIn = (stderr) => /cass --resume (\S+)/.exec(stderr)[1];

test('run prints the answer alone on stdout, and progress on stderr', async ({ prepare }) => {
  const { cli, model } = await prepare({ files });
  model.reply({ text: 'Looking.', ...READ }, 'It says one.');
  const { status, stdout, stderr } = await cli('run', 'What does a.txt say?');
  expect({ status, stdout }).toEqual({ status: 0, stdout: 'It says one.\n' });
  expect(stderr).toMatch(/Looking\.\n.*a\.txt.*\nResume this chat with: cass --resume \w+\n$/);
});

test('run reads a prompt from stdin, and a slow reader gets all of a long answer', async ({ prepare }) => {
  const { start, model } = await prepare({ args: ['--context-window', '2000000'] });
  const answer = 'word '.repeat(200_000);
  model.reply(answer);
  const { child, finished } = start('run', '-');
  child.stdin.end('\uFEFFcafé --json\n');
  expect((await finished).stdout).toBe(`${answer}\n`);
  expect(model.requests[0].messages.at(-1).text).toMatch(/^café --json/);
});

test('--json prints the chat, then one record a line', async ({ prepare }) => {
  const { cli, model } = await prepare({ files });
  model.reply(READ, 'Done.');
  const { stdout, stderr } = await cli('run', '--json', 'Read it');
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines[0]).toEqual({ type: 'chat', id: chatIdIn(stderr) });
  expect(lines.slice(1).map(({ type }) => type)).toEqual(['user', 'assistant', 'result', 'assistant']);
});

test('run is read-only unless told otherwise, even with --yes', async ({ prepare }) => {
  const { cli, model, read, root } = await prepare({ files, settings: { defaultMode: 'full-access' } });
  model.reply(READ, EDIT, 'Done.');
  await cli('run', '--yes', 'Edit it');
  expect(read('a.txt')).toBe('one\n');

  model.reply(READ, EDIT, TOUCH, 'Done.');
  await cli('run', '--workspace-edit', 'Edit it');
  expect([read('a.txt'), existsSync(join(root, 'made'))]).toEqual(['two\n', false]);

  model.reply(TOUCH, 'Done.');
  await cli('run', '--workspace-edit', '--allow', 'ls', '--allow', 'touch', 'Touch it');
  expect(existsSync(join(root, 'made'))).toBe(true);
});

test('--resume lists chats, and goes on with one without its old rights', async ({ prepare }) => {
  const { cli, model, root } = await prepare();
  expect(await cli('--resume')).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/no chats/),
  });
  const id = chatIdIn((await cli('run', '--full-access', 'Remember the walrus')).stderr);
  expect((await cli('--resume')).stdout).toMatch(new RegExp(`^${id} .* Remember the walrus\n$`));

  model.reply(TOUCH, 'Done.');
  expect((await cli('run', '--resume', id, 'Go on')).status).toBe(0);
  expect(model.requests.at(-1).messages[0].text).toContain('walrus');
  expect(existsSync(join(root, 'made'))).toBe(false);
});

test('a slash command needs no model', async ({ prepare }) => {
  const { cli } = await prepare({ configured: false });
  expect(await cli('run', '/help')).toMatchObject({ status: 0, stdout: expect.stringMatching(/\/status/) });
});

test('--image sends the picture', async ({ prepare }) => {
  const { cli, model } = await prepare({
    files: { 'shot.png': readFileSync(join(CHECKOUT, 'resources/icon.png')) },
  });
  expect((await cli('run', '--image', 'shot.png', 'What is this?')).status).toBe(0);
  expect(model.requests.at(-1).messages.at(-1).images).toHaveLength(1);
});

test('Ctrl+C ends the running command and exits with 130', async ({ prepare }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals.');
  const { start, model, read } = await prepare({ files: { pid: '' } });
  model.reply({ calls: [{ name: 'shell', input: { command: 'echo $$ > pid; exec sleep 60' } }] });
  const { child, finished } = start('run', '--full-access', 'Wait');
  await expect.poll(() => read('pid')).not.toBe('');
  child.kill('SIGINT');
  expect(await finished).toMatchObject({ status: 130, stderr: expect.stringMatching(/cass --resume/) });
  expect(() => process.kill(Number(read('pid')), 0)).toThrow('ESRCH');
});

test('a failure exits with 1 and names its cause', async ({ prepare }) => {
  const { cli, model } = await prepare();
  model.reply({ error: { status: 400, body: { error: { message: 'No such sampler' } } } });
  for (const [args, cause] of [
    [['run', 'Hello'], /No such sampler/],
    [['run', '/nonsense'], /nonsense/],
    [['run', '--cwd', 'gone', 'Hello'], /gone does not exist/],
    [['run', '--resume', 'abc', 'Hello'], /no chat abc/],
    [['run', '--image', 'gone.png', 'Hello'], /gone\.png does not exist/],
  ]) {
    const { status, stdout, stderr } = await cli(...args);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

test('CASS_DEBUG adds the stack', async ({ prepare }) => {
  const { cli } = await prepare({ env: { CASS_DEBUG: '1' } });
  expect((await cli('run', '--cwd', 'gone', 'Hello')).stderr).toMatch(/^\s+at /m);
});

test('wrong usage exits with 2, and help and version with 0', async ({ prepare }) => {
  const { cli, model } = await prepare();
  for (const args of [['run'], ['run', '--colour', 'Hello']]) {
    expect(await cli(...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/cass --help/),
    });
  }
  expect(model.requests).toEqual([]);
  expect(await cli('run', '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/cass run PROMPT/),
  });
  expect(await cli('--version')).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
});
