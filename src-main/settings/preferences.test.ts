import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_PREFERENCES, PREFERENCE_SPECS } from '#shared/preferences.ts';
import { startCass } from '#testing/cass.ts';
import { writeFiles } from '#testing/scratch.ts';
import { readHome, writeHome } from '#testing/settings.ts';
import { checkSetup } from './check.ts';
import { preferencesOf, savePreferences } from './preferences.ts';

test("each preference goes to its own file, Cassady's gets no new key, and unknown keys stay", async () => {
  const cass = await startCass();
  writeHome(cass, 'config.json', { future: 1 });
  await cass.call('settings.set', { patch: { fast: true, sandbox: true, costCap: 2.5 } });
  expect(readHome(cass, 'config.json')).toEqual({ future: 1, default_fast_mode: true });
  expect(readHome(cass, 'settings.json')).toEqual({ version: 1, sandbox: true, costCap: 2.5 });

  await cass.call('settings.set', { patch: { fast: null, sandbox: null, costCap: null } });
  expect(await cass.call('settings.get', {})).toEqual(DEFAULT_PREFERENCES);
});

test.each([
  [{ theme: 'dark', compactAt: 70 }, 'Compact at was not saved: expected at most 1'],
  [{ theme: 'dark', colour: 'red' }, 'There is no setting called colour'],
])('a bad patch saves nothing', async (patch, message) => {
  const { engine } = await startCass();
  expect(() => savePreferences(engine, patch)).toThrow(message);
  expect(preferencesOf(engine)).toEqual(DEFAULT_PREFERENCES);
});

test('a file with a BOM and CRLF reads as a clean one, and a blank one as none', async () => {
  const cass = await startCass();
  writeHome(cass, 'config.json', '\uFEFF{\r\n  "show_reasoning": true\r\n}\r\n\r\n');
  writeHome(cass, 'settings.json', '\n');
  expect(preferencesOf(cass.engine)).toEqual({ ...DEFAULT_PREFERENCES, showReasoning: true });
});

test('an open view hears of an edit by hand', async () => {
  const cass = await startCass();
  await cass.call('settings.status', { chat: cass.chat.id });
  const heard = new Promise((resolve) =>
    cass.engine.listen((event) => event.request === 'settings.get' && resolve(event)),
  );
  writeHome(cass, 'settings.json', { theme: 'dark' });
  await heard;
  expect(await cass.call('settings.get', {})).toMatchObject({ theme: 'dark' });
});

describe.each([
  ['config.json', '{\n  "show_reasoning": true,\n  oops\n}', ', line 3: this is not valid JSON'],
  [
    'config.json',
    '{\n\n  "default_access_mode": "readonly"\n}',
    ', line 3: "default_access_mode" is not valid',
  ],
  [
    'config.json',
    '{\n  "Default_Access_Mode": "read-only"\n}',
    ', line 2: "Default_Access_Mode" is not valid (write it as "default_access_mode")',
  ],
  ['config.json', Buffer.from('\uFEFF{}', 'utf16le'), ': it is not saved as UTF-8'],
  ['settings.json', '{\n  "version": 2\n}', ', line 2: "version" is not valid'],
  [
    'providers.json',
    '{"providers": [\n  {"id": "a", "api_key": sk-secret-12345}\n]}',
    ', line 2: this is not valid JSON',
  ],
  [
    'providers.json',
    '{"providers": [\n\n  {"id": "a", "kind": "cassady-api"}\n]}',
    ', line 3: "base_url" is not valid',
  ],
  [
    'models.json',
    '{"models": [\n{"id": "a", "provider": "p"},\n{"id": "a", "provider": "p"}]}',
    ', line 3: "id" is not valid (p:a is listed twice)',
  ],
])('a broken %s', (name, content, message) => {
  test(`is reported (${message}), stops requests, and is left as it is`, async () => {
    const cass = await startCass();
    const path = join(cass.home, name);
    writeFiles(cass.home, { [name]: content });

    const defaultMode = name === 'config.json' ? 'read-only' : 'workspace-edit';
    expect(await cass.call('settings.get', {})).toEqual({ ...DEFAULT_PREFERENCES, defaultMode });
    expect((await cass.call('settings.status', { chat: cass.chat.id })).broken).toMatchObject([{ path }]);
    const [finding] = await checkSetup(cass.project);
    expect(finding.text).toContain(path + message);
    expect(finding.text).not.toContain('sk-secret');

    expect(await cass.send('Hello')).toBe('failed');
    expect(cass.model.requests).toEqual([]);
    await expect(cass.command('/model other')).rejects.toThrow(path);
    await cass.call('settings.set', { patch: { fast: true, sandbox: true } }).catch(() => {});
    expect(readFileSync(path)).toEqual(Buffer.from(content));
  });
});

test('global.md keeps its line endings, and an edit made elsewhere is not overwritten', async () => {
  const cass = await startCass();
  writeHome(cass, 'global.md', 'One\r\nTwo\r\n');
  const base = await cass.call('settings.instructions', {});
  await cass.call('settings.saveInstructions', { base, text: `${base}Three\n` });
  await expect(cass.call('settings.saveInstructions', { base, text: 'Late' })).rejects.toThrow('has changed');
  expect(cass.read(join(cass.home, 'global.md'))).toBe('One\r\nTwo\r\nThree\r\n');
});

test('the manual lists every preference with its key and default', async () => {
  const { engine } = await startCass();
  const rows = readFileSync(join(engine.docs, 'configuration.md'), 'utf8').split('\n');
  for (const [name, spec] of PREFERENCE_SPECS) {
    const row = rows.find((line) => line.startsWith(`| \`${spec.configKey ?? name}\``));
    expect(row, name).toContain(spec.default === undefined ? 'none' : `\`${JSON.stringify(spec.default)}\``);
  }
});
