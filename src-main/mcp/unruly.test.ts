import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { mcpOf } from './servers.ts';

const UNRULY = fileURLToPath(new URL('../../testing/unruly-mcp-server.js', import.meta.url));
const unruly = (...habits) => ({ command: process.execPath, args: [UNRULY, ...habits] });
const withServer = (s, more = {}) =>
  startCass({
    files: { '.mcp.json': JSON.stringify({ mcpServers: { s } }) },
    flags: { trust: true, mode: 'full-access' },
    ...more,
  });
const pidOf = (server) => Number(/pid (\d+)/.exec(server.log)?.[1]);
const ended = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 10_000);
const offered = (cass) => cass.model.requests.at(-1).tools.filter((name) => name.startsWith('mcp_'));

test('junk on standard output is logged as it is, and a loosely declared tool still works', async () => {
  const cass = await withServer(unruly('junk', 'loose'));
  expect((await cass.runTool('mcp_s_loose', {})).text).toBe('loose');
  expect(mcpOf(cass.project).named('s').log).toContain('Welcome! Get a token at the front desk.');
});

test('a crash during a call is explained at once, though a child still holds the pipes', async () => {
  const cass = await withServer(unruly());
  expect(await cass.runTool('mcp_s_crash', {})).toMatchObject({
    status: 'error',
    text: expect.stringMatching(/"s" ended during this call[^]*out of memory/),
  });
});

test('a server that never lists its tools ends when it is disconnected', async () => {
  const cass = await withServer(unruly('never-list'));
  mcpOf(cass.project).refresh();
  const server = mcpOf(cass.project).named('s');
  await cass.until(() => server.log.includes('tools/list'));
  await cass.command('/mcp disconnect s');
  await ended(pidOf(server));
});

test.each(['hang', 'freeze'])('Stop ends the wait for a call to %s', async (tool) => {
  const cass = await withServer(unruly());
  const result = cass.runTool(`mcp_s_${tool}`, {});
  const asked = tool === 'hang' ? /tools\/call/ : /tools\/call[^]*tools\/list/;
  await cass.until(() => asked.test(mcpOf(cass.project).all[0]?.log));
  await cass.chat.cancel();
  expect((await result).status).toBe('cancelled');
});

test('a few huge tools do not crowd out a small window', async () => {
  const cass = await withServer(unruly('huge'), {
    flags: { trust: true, mode: 'full-access', contextWindow: 20_000 },
  });
  expect((await cass.runTool('use_tool', { name: 'mcp_s_huge', arguments: {} })).text).toBe('huge');
});

test('a missing folder is not blamed on the command, and a failed /mcp connect fails', async () => {
  const cass = await withServer({ ...unruly(), cwd: 'nowhere' });
  await expect(cass.command('/mcp connect s')).rejects.toThrow(/nowhere does not exist/);
  await expect(cass.command('/mcp connect t node nothing.js')).rejects.toThrow('Cannot find module');
});

test('a read-only run says why the servers that it was given are not used', async () => {
  const cass = await withServer(unruly(), { interactive: false, flags: { mcpConfig: '.mcp.json' } });
  await cass.send('Use the tool');
  expect(cass.chat.branch.find(({ type }) => type === 'notice').text).toContain('--workspace-edit');
});

test("a worktree's server obeys the project's switches, and ends with its chat", async () => {
  const cass = await withServer(unruly(), { git: true });
  const { action } = await cass.call('chat.send', { chat: cass.chat.id, text: '/worktree new' });
  const chat = chatsOf(cass.engine).open(action.chat);
  await cass.send('Hello', chat);
  expect(offered(cass)).toContain('mcp_s_crash');
  mcpOf(cass.project).switchTool('mcp_s_crash', false);
  await cass.send('Again', chat);
  expect(offered(cass)).not.toContain('mcp_s_crash');

  const pid = pidOf(mcpOf(chat.project).named('s'));
  await chat.close();
  await ended(pid);
  await cass.send('Back', chatsOf(cass.engine).open(chat.id));
  expect(offered(cass)).toContain('mcp_s_hang');
});
