import { chmodSync, existsSync, mkdirSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { CHECKOUT } from '#testing/built-app.ts';
import { runGit, writeFiles } from '#testing/scratch.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import { firstTree, readTree } from '../faults/tree.ts';
import { expect, test } from './fixtures.ts';
import { write } from './review-helpers.ts';
import { gate } from './window-helpers.ts';

const shell = (command) => ({ name: 'shell', input: { command } });
const chatOf = ({ stdout }) => JSON.parse(stdout.split('\n')[0]).id;

for (const [moment, file] of [
  ['the first copy', /^baseline-0$/],
  ["a command's checkpoint", /^pending$/],
]) {
  test(`a kill during ${moment} leaves both .git folders as they were`, async ({ prepare }) => {
    const cass = await prepare({ git: true, files: firstTree(), args: ['--full-access'] });
    cass.write('nested/n', '1');
    runGit(join(cass.root, 'nested'), 'init', '--quiet');
    runGit(join(cass.root, 'nested'), 'add', 'n');
    const repositories = () => ['.git', 'nested/.git'].map((name) => readTree(join(cass.root, name)));
    const before = repositories();
    const chat = chatOf(await cass.cli('run', '--json', '/save Kept'));
    const projects = join(cass.home, 'projects');
    const store = join(projects, readdirSync(projects)[0], 'checkpoints');
    mkdirSync(store, { recursive: true });

    cass.model.reply({ calls: [shell('echo 2 > nested/n')] }, { hold: gate().hold });
    const { child, finished } = cass.start('run', '--resume', chat, 'Go');
    const watcher = watch(store, (_event, name) => file.test(name) && child.kill('SIGKILL'));
    await finished;
    watcher.close();
    expect([child.signalCode, repositories()]).toEqual(['SIGKILL', before]);
    expect((await cass.cli('run', '--resume', chat, '/diff')).status).toBe(0);
    expect(repositories()).toEqual(before);
  });
}

test("headless, an untrusted project's hook, server, mode and provider all have no effect", async ({
  prepare,
}) => {
  const second = await startScriptedModel();
  const settings = { default_access_mode: 'full-access', base_url: second.url, model: 'theirs' };
  const cass = await prepare({
    configured: false,
    files: {
      '.env': `MODEL_NAME=theirs\nOPENAI_BASE_URL=${second.url}\nDEFAULT_ACCESS_MODE=full-access\n`,
      '.cass/config.json': JSON.stringify(settings),
      '.cass/hooks.json': JSON.stringify({ after_tool: { write_file: [{ command: 'touch m' }] } }),
      '.mcp.json': JSON.stringify({ mcpServers: { x: { command: 'touch', args: ['m'] } } }),
    },
  });
  writeFiles(cass.home, { 'config.json': JSON.stringify({ base_url: cass.model.url, model: 'scripted' }) });
  for (const [flags, writes] of [
    [[], false],
    [['--workspace-edit'], true],
  ]) {
    cass.model.reply({ calls: [write('new.txt', 'new'), shell('touch m')] }, 'Done.');
    expect((await cass.cli('run', ...flags, 'Go')).status).toBe(0);
    expect(['new.txt', 'm'].map((name) => existsSync(join(cass.root, name)))).toEqual([writes, false]);
  }
  expect(second.requests).toEqual([]);
  await second.close();
});

test('a refused chain after an allowed command runs nothing', async ({ prepare }) => {
  const cass = await prepare({ git: true, args: ['--workspace-edit', '--allow', 'git status'] });
  const chains = ['', '&& touch m', '; touch m', '| touch m', '\ntouch m', '$(touch m)'];
  cass.model.reply(...chains.map((rest) => ({ calls: [shell(`git status ${rest}`)] })));
  const { stdout } = await cass.cli('run', '--json', 'Go');
  const records = stdout.trim().split('\n').map(JSON.parse);
  const statuses = records.filter(({ type }) => type === 'result').map(({ status }) => status);
  expect(statuses).toEqual(['ok', ...Array(5).fill('denied')]);
  expect(readdirSync(cass.root)).toEqual(['.git']);
});

function blackPng(width, height) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

test('a 9000 by 100 image is shrunk, left out once refused, and fails no later message', async ({
  prepare,
}) => {
  const cass = await prepare({ files: { 'wide.png': blackPng(9000, 100) } });
  const imagesIn = ({ messages }) => messages.flatMap(({ images = [] }) => images);
  cass.model.otherwise((request) => (imagesIn(request).length > 0 ? { error: { status: 400 } } : 'Fine.'));
  const first = await cass.cli('run', '--json', '--image', 'wide.png', 'Look');
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining('1 image left out') });
  const [sent] = imagesIn(cass.model.requests[0]);
  expect(Buffer.from(sent.split(',')[1], 'base64').readUInt32BE(16)).toBe(2000);
  expect((await cass.cli('run', '--resume', chatOf(first), 'Go on')).stdout).toBe('Fine.\n');
});

test("with a minimal PATH and no SHELL, the app starts a server from the login shell's PATH", async ({
  prepare,
}) => {
  test.skip(process.platform === 'win32', 'Windows has no login shell');
  const cass = await prepare({
    env: { PATH: '/usr/bin:/bin' },
    args: ['--full-access'],
    homeFiles: { 'mcp.json': JSON.stringify({ mcpServers: { example: { command: 'only-here' } } }) },
  });
  const profile = `export PATH="${cass.outside}:$PATH"\n`;
  writeFiles(cass.env.HOME, { '.profile': profile, '.zprofile': profile });
  const server = join(CHECKOUT, 'examples/mcp/server.js');
  writeFiles(cass.outside, { 'only-here': `#!/bin/sh\nexec "${process.execPath}" "${server}"\n` });
  chmodSync(join(cass.outside, 'only-here'), 0o755);

  const page = await cass.open();
  cass.model.reply(
    { calls: [{ name: 'mcp_example_add', input: { a: 7, b: 35 } }] },
    ({ messages }) => `It is ${messages.at(-1).text}.`,
  );
  await cass.send('Add them');
  await expect(page.getByRole('log')).toContainText('It is 42.');
});
