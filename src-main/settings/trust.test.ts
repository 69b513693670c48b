import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { received, startServer, startUnconfigured, writeHome } from '#testing/settings.ts';
import { projectAt } from '../core/project.ts';
import { preferencesOf } from './preferences.ts';
import { projectEnvOf } from './project-env.ts';
import { grantTrust, isTrusted, listTrust, onTrustChange, pendingTrust, revokeTrust } from './trust.ts';

const ITEM = { id: 'hook', title: 'A hook', detail: 'touch m', content: 'touch m' };

test('trust is pinned to the content and the project, and lasts until it is revoked', async () => {
  let cass = await startCass();
  const listener = vi.fn();
  onTrustChange(cass.project, listener);
  expect(isTrusted(cass.project, ITEM)).toBe(false);
  grantTrust(cass.project, ITEM);
  expect(listener).toHaveBeenCalledOnce();

  cass = await cass.restart();
  expect(isTrusted(cass.project, ITEM)).toBe(true);
  expect(isTrusted(cass.project, { ...ITEM, content: 'touch n' })).toBe(false);
  expect(isTrusted(projectAt(cass.engine, cass.outside), ITEM)).toBe(false);
  revokeTrust(cass.project, ITEM.id);
  expect(isTrusted(cass.project, ITEM)).toBe(false);
});

test('a declined item stays off without asking, until it changes or is granted', async () => {
  const first = await startCass();
  isTrusted(first.project, ITEM);
  await first.call('trust.decline', { project: first.root, items: listTrust(first.project) });

  const { project } = await first.restart();
  expect(isTrusted(project, ITEM)).toBe(false);
  expect(pendingTrust(project)).toEqual([]);
  isTrusted(project, { ...ITEM, content: 'touch n' });
  expect(listTrust(project)).toMatchObject([{ state: 'new' }]);
  grantTrust(project, ITEM);
  expect(isTrusted(project, ITEM)).toBe(true);
});

test("a script's /trust shows the project's servers, hooks and commands", async () => {
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { one: { command: 'touch', args: ['server'] } } }),
    '.cass/hooks.json': JSON.stringify({ after_tool: { write_file: [{ command: 'touch hook' }] } }),
    '.cass/commands.json': JSON.stringify({ commands: { go: { kind: 'shell', text: 'touch command' } } }),
  };
  const shown = await (await startCass({ files, interactive: false })).command('/trust');
  for (const what of ['server', 'hook', 'command']) expect(shown).toContain(`touch ${what}`);
});

test('--trust lasts one run, and --yes grants nothing', async () => {
  const cass = await startCass({ flags: { trust: true } });
  expect(isTrusted(cass.project, ITEM)).toBe(true);
  expect(isTrusted(projectAt(cass.engine, cass.outside), ITEM)).toBe(false);
  expect(isTrusted((await cass.restart({ flags: { yes: true } })).project, ITEM)).toBe(false);
});

describe("a project's .env", () => {
  async function start(interactive = true) {
    const second = await startServer();
    const text = `MODEL_NAME=theirs\nOPENAI_BASE_URL=${second.url}\nOPENAI_API_KEY=sk-project-key\nDEFAULT_ACCESS_MODE=full-access\n`;
    const cass = await startUnconfigured({ files: { '.env': text }, interactive });
    writeHome(cass, 'config.json', { base_url: cass.model.url, model: 'mine' });
    return { cass, second, text, list: () => cass.call('trust.list', { project: cass.root }) };
  }

  test.each([true, false])('redirects nothing while untrusted (interactive: %s)', async (interactive) => {
    const { cass, second } = await start(interactive);
    const notices = [];
    cass.engine.listen(
      (event) => event.type === 'notify' && event.title.includes('.env') && notices.push(event),
    );
    await cass.send('Hello');
    await cass.send('Again');
    expect(second.requests).toEqual([]);
    expect(cass.model.requests).toHaveLength(2);
    expect(notices).toHaveLength(interactive ? 0 : 1);
  });

  test('is shown without its key, works once trusted, and asks again when a setting changes', async () => {
    const { cass, second, text, list } = await start();
    const items = await list();
    expect(items).toMatchObject([
      { state: 'new', detail: `MODEL_NAME=theirs\nOPENAI_BASE_URL=${second.url}\nOPENAI_API_KEY=(hidden)` },
    ]);
    await cass.call('trust.grant', { project: cass.root, items });
    await cass.send('Hello');
    expect(received(second)).toEqual([['theirs', 'sk-project-key']]);
    expect(preferencesOf(cass.engine).defaultMode).toBe('workspace-edit');

    cass.write('.env', `${text}DATABASE_URL=postgres://db\n`);
    expect(await list()).toMatchObject([{ state: 'trusted' }]);
    cass.write('.env', text.replace('theirs', 'changed'));
    expect(await list()).toMatchObject([{ state: 'changed' }]);
    await expect(cass.call('trust.grant', { project: cass.root, items })).rejects.toThrow(
      'has changed since it was shown',
    );
    await cass.send('Hello');
    expect(second.requests).toHaveLength(1);
  });

  test('can be trusted from a script with the code that /trust shows', async () => {
    const { cass, second } = await start(false);
    const shown = await cass.command('/trust');
    expect(shown).toContain(second.url);
    await expect(cass.command('/trust yes')).rejects.toThrow('not the code');
    await cass.command(/\/trust \w+/.exec(shown)[0]);
    await cass.send('Hello');
    await cass.command('/trust revoke');
    await cass.send('Hello');
    expect([second.requests.length, cass.model.requests.length]).toEqual([1, 1]);
  });

  test.each([
    '\uFEFFMODEL_NAME=m:7b\r\n\r\n',
    'export MODEL_NAME = "m:7b" # local\n',
    Buffer.from('# caf\xE9\nMODEL_NAME=m:7b', 'latin1'),
    Buffer.from('\uFEFFMODEL_NAME=m:7b\r\n', 'utf16le'),
  ])('reads the same however it is saved', async (content) => {
    const cass = await startCass({ files: { '.env': content }, flags: { trust: true } });
    expect(await projectEnvOf(cass.project)).toEqual({ MODEL_NAME: 'm:7b' });
  });

  test('is ignored when it names no MODEL_NAME, or is a folder', async () => {
    const cass = await startCass({ files: { '.env': 'OPENAI_API_KEY=sk-the-apps-own' } });
    mkdirSync(join(cass.outside, '.env'));
    for (const project of [cass.root, cass.outside])
      expect(await cass.call('trust.list', { project })).toEqual([]);
  });
});
