import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { startMcpServer } from '#testing/mcp-server.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { grantTrust, pendingTrust } from '../settings/trust.ts';
import { mcpOf } from './servers.ts';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const EVERYTHING = fromRoot('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const FILESYSTEM = fromRoot('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const EXAMPLE = fromRoot('examples/mcp/server.js');
const node = (...args) => ({ command: process.execPath, args });
const config = (mcpServers) => ({ '.mcp.json': JSON.stringify({ mcpServers }) });
const OPEN = { trust: true, mode: 'full-access' };
const withServers = (servers, more = {}) => startCass({ files: config(servers), flags: OPEN, ...more });
const warnings = (cass) =>
  cass.chat.branch
    .filter(({ level }) => level === 'warning')
    .map(({ text }) => text)
    .join('\n');
const overview = (cass) => cass.call('mcp.overview', { chat: cass.chat.id });

async function httpServer(...options) {
  const server = await startMcpServer(...options);
  onTestFinished(() => server.close());
  return server;
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('the reference server works over stdio: text, images and errors, and it sees no provider key', async () => {
  const cass = await withServers(
    { all: { ...node(EVERYTHING, 'stdio'), env: { GREETING: 'hello ${WHO}' } } },
    { env: { WHO: 'you', OPENAI_API_KEY: 'sk-test-0123456789abcdefghij' } },
  );
  expect((await cass.runTool('mcp_all_get-sum', { a: 7, b: 35 })).text).toContain('42');
  expect(await cass.runTool('mcp_all_get-sum', { a: 'x' })).toMatchObject({ status: 'error' });
  expect(await cass.runTool('mcp_all_get-tiny-image', {})).toMatchObject({
    text: expect.not.stringContaining('left out'),
    images: [{ mime: 'image/png' }],
  });
  const { text } = await cass.runTool('mcp_all_get-env', {});
  expect(text).toContain('hello you');
  expect(text).not.toContain('OPENAI_API_KEY');
});

test('the reference server works over Streamable HTTP', async () => {
  // It takes no host, so its listener is moved to a free port on loopback.
  const onLoopback = `import { Server } from 'node:net';
    const { listen } = Server.prototype;
    Server.prototype.listen = function () { return listen.call(this, 0, '127.0.0.1', () => process.send(this.address().port)); };`;
  const preload = `--import=data:text/javascript,${encodeURIComponent(onLoopback)}`;
  const server = spawn(process.execPath, [preload, EVERYTHING, 'streamableHttp'], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const [port] = await once(server, 'message');

  const cass = await startCass({ flags: OPEN });
  expect(await cass.command(`/mcp connect web http://127.0.0.1:${port}/mcp`)).toContain('Connected');
  expect((await cass.runTool('mcp_web_echo', { message: 'hi' })).text).toContain('hi');
  await cass.command('/mcp disconnect web');
  expect((await cass.runTool('mcp_web_echo', { message: 'hi' })).text).toContain('no tool');
});

test('what the filesystem server writes is approved first, and checkpointed', async () => {
  const files = {
    '.cass/mcp.json': `\uFEFF${JSON.stringify({ servers: { fs: node(FILESYSTEM, '.') } }, null, 2).replaceAll('\n', '\r\n')}`,
  };
  const cass = await startCass({ files, flags: { trust: true } });
  const result = cass.runTool('mcp_fs_write_file', { path: join(cass.root, 'm'), content: 'made' });
  const approval = await cass.nextApproval();
  expect([approval.detail.includes('made'), existsSync(join(cass.root, 'm'))]).toEqual([true, false]);
  approval.answer({ approved: true });
  await result;
  expect(cass.read('m')).toBe('made');
  expect(cass.chat.branch.find(({ type }) => type === 'checkpoint').paths).toEqual(['m']);
});

test("a project's server starts only once trusted, and a changed one asks again", async () => {
  const touching = (name) =>
    config({
      x: { command: 'sh', args: ['-c', `touch ${name}; exec "$0" "$1"`, process.execPath, EXAMPLE] },
    });
  const cass = await startCass({ files: touching('m'), flags: { mode: 'full-access' } });
  await cass.call('project.open', { path: cass.root });
  await cass.command('/mcp load');
  await expect(cass.command('/mcp connect x')).rejects.toThrow('not trusted');
  await cass.send('Hello');
  expect(existsSync(join(cass.root, 'm'))).toBe(false);

  const [item] = pendingTrust(cass.project);
  expect(item.detail).toContain('touch m');
  grantTrust(cass.project, item);
  expect((await cass.runTool('mcp_x_reverse', { text: 'abcdef' })).text).toBe('fedcba');

  cass.write('.mcp.json', touching('n')['.mcp.json']);
  await cass.send('Hello');
  expect([existsSync(join(cass.root, 'n')), pendingTrust(cass.project).length]).toEqual([false, 1]);
});

test("the user's own files need no trust, and the earlier file wins a name", async () => {
  const cass = await startCass({
    files: {
      ...config({ a: { command: 'never-run' } }),
      '../named.json': JSON.stringify({ servers: { a: node(EXAMPLE) } }),
    },
    flags: { mode: 'full-access', mcpConfig: '../named.json' },
  });
  cass.write(join(cass.home, 'mcp.json'), JSON.stringify({ mcpServers: { b: node(EXAMPLE) } }));
  expect((await cass.runTool('mcp_a_add', { a: 7, b: 35 })).text).toBe('42');
  expect((await cass.runTool('mcp_b_echo', { text: 'hi' })).text).toBe('hi');
});

test('25 chats share one server, and nothing behind its wrapper outlives the quit', async () => {
  const wrapper = {
    command: 'sh',
    args: ['-c', 'sleep 600 & echo $$ $! >> pids; "$0" "$1"', process.execPath, EXAMPLE],
  };
  const cass = await withServers({ x: wrapper });
  for (let number = 0; number < 25; number++) {
    const chat = chatsOf(cass.engine).create(cass.project);
    await cass.send('Hello', chat);
    await chat.close();
  }
  const pids = cass.read('pids').trim().split(/\s/).map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  await cass.engine.close();
  await vi.waitFor(() => expect(pids.map(isAlive)).toEqual([false, false]), 20_000);
});

test('a server that crashed is started again for the next turn', async () => {
  const cass = await withServers({
    x: { command: 'sh', args: ['-c', 'echo $$ > pid; exec "$0" "$1"', process.execPath, EXAMPLE] },
  });
  await cass.send('Hello');
  process.kill(Number(cass.read('pid')), 'SIGKILL');
  await cass.until(() => mcpOf(cass.project).named('x').status === 'failed');
  expect((await cass.runTool('mcp_x_echo', { text: 'back' })).text).toBe('back');
});

test('a missing command, a missing variable and a broken file are named, and the chat goes on', async () => {
  const cass = await withServers({ a: { command: 'no-such-command' }, b: { url: 'http://${NOWHERE}/' } });
  cass.write('.cass/mcp.json', '{\n"servers": {\n"c": {}}}');
  expect(await cass.send('Hello')).toBe('done');
  expect(warnings(cass)).toMatch(
    /mcp\.json, line 3[^]*"no-such-command" was not found.*PATH is \/[^]*variable NOWHERE/,
  );
});

test('paged and changing lists, long and odd names, headers and switches', async () => {
  const long = 'x'.repeat(79);
  const server = await httpServer([`${long}a`, `${long}b`, 'a.b', 'a/b', 'grow'], 'fixed');
  const cass = await withServers(
    { s: { url: server.url, headers: { Authorization: 'Bearer ${TOKEN}' } } },
    { env: { TOKEN: 'fixed' } },
  );
  await cass.runTool('mcp_s_grow', {});
  expect(cass.model.requests[1].tools).toContain('mcp_s_grown');

  const [{ tools }] = (await overview(cass)).servers;
  expect(new Set(tools.map(({ alias }) => alias)).size).toBe(6);
  for (const { name, alias } of tools.slice(0, 4)) expect((await cass.runTool(alias, {})).text).toBe(name);

  await cass.call('mcp.switchTool', { chat: cass.chat.id, alias: tools[0].alias, enabled: false });
  const again = await cass.restart();
  await again.send('Hello');
  expect(again.model.requests.at(-1).tools.filter((name) => name.startsWith('mcp_'))).toEqual(
    tools.slice(1).map(({ alias }) => alias),
  );
});

test('200 tools cost only their names until one is needed', async () => {
  const server = await httpServer(Array.from({ length: 200 }, (_, n) => `t${n}`));
  const cass = await withServers({ s: { url: server.url } });
  expect((await cass.runTool('use_tool', { name: 'mcp_s_t199', arguments: {} })).text).toBe('t199');
  expect(cass.model.requests[0].bytes).toBeLessThan(14_000);
});

test('OAuth: one sign-in, one refresh for two calls at once, and no new sign-in after a restart', async () => {
  const server = await httpServer(['ping'], 'unknown');
  const cass = await withServers({ s: { url: server.url } });
  await cass.send('Hello');
  expect(warnings(cass)).toContain('sign in');

  const { url } = await cass.call('mcp.signIn', { chat: cass.chat.id, name: 's' });
  expect(await (await fetch(url)).text()).toContain('go back to Cass');
  const connection = mcpOf(cass.project).named('s');
  await cass.until(() => connection.status === 'connected');

  server.accessToken = 'expired';
  const ping = () => connection.call('ping', {}, new AbortController().signal, () => {});
  expect(await Promise.all([ping(), ping()])).toMatchObject([
    { content: [{ text: 'ping' }] },
    { content: [{ text: 'ping' }] },
  ]);
  expect((await (await cass.restart()).runTool('mcp_s_ping', {})).text).toBe('ping');
  expect(server).toMatchObject({ signIns: 1, refreshes: 1 });
});

test('/mcp init writes a file whose example server works', async () => {
  const cass = await startCass({ flags: OPEN });
  await cass.command('/mcp init');
  expect(await cass.command('/mcp load')).toMatch(
    /example .* Connected \| echo, reverse, add[^]*files .* Disconnected/,
  );
});

test('a remote server that has forgotten its session is connected again, and the call goes through', async () => {
  const server = await httpServer(['ping']);
  const cass = await withServers({ s: { url: server.url } });
  await cass.send('Hello');
  server.forgetful = true;
  expect((await cass.runTool('mcp_s_ping', {})).text).toBe('ping');
  expect(server.forgetful).toBe(false);
});
