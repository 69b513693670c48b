import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { writeFiles } from '#testing/scratch.ts';
import { readHome, received, startServer, startUnconfigured, writeHome } from '#testing/settings.ts';
import { adoptLoginEnvironment } from '../workspace/processes/environment.ts';
import { checkSetup } from './check.ts';
import { providerKeyNames, redactKeys } from './keys.ts';
import { resolveModel } from './models.ts';

const AMBIENT = { OPENAI_API_KEY: 'sk-ambient-openai', GROQ_API_KEY: 'gsk-ambient-groq' };
const KEY = 'sk-typed-0123456789';
const mine = (base_url, api_key?) => ({
  providers: [{ id: 'mine', kind: 'openai-compatible', base_url, api_key, default_model: 'm' }],
});

describe('a key goes only to its own provider', () => {
  test.each(['m', 'groq:m', 'mine:m'])('--base-url with --model %s gets no key', async (model) => {
    const [own, other] = await Promise.all([startServer(), startServer()]);
    const cass = await startUnconfigured({
      env: AMBIENT,
      home: { 'providers.json': mine(own.url, 'sk-literal-key') },
    });
    await cass.command(`/key ${KEY}`);
    await cass.command(`/key groq ${KEY}`);
    await (await cass.restart({ flags: { baseUrl: other.url, model } })).send('Hello');
    expect(received(other)).toEqual([['m', undefined]]);
  });

  test("--base-url at a saved provider's own address gets its key", async () => {
    const own = await startServer();
    const cass = await startUnconfigured({
      flags: { baseUrl: own.url },
      home: { 'providers.json': mine(own.url, KEY) },
    });
    await cass.send('Hello');
    expect(received(own)).toEqual([['m', KEY]]);
  });

  test('--api-key-env pairs a key with the first provider, and not with the next default', async () => {
    const [own, other] = await Promise.all([startServer(), startServer()]);
    const { providers } = mine(own.url);
    const cass = await startUnconfigured({
      env: { WORK_KEY: KEY },
      flags: { apiKeyEnv: 'WORK_KEY' },
      home: {
        'providers.json': {
          providers: [...providers, { id: 'other', kind: 'cassady-api', base_url: other.url }],
        },
      },
    });
    await cass.send('Hello');
    await cass.command('/model other:m');
    await cass.send('Hello');
    expect([...received(own), ...received(other)]).toEqual([
      ['m', KEY],
      ['m', undefined],
    ]);
    expect(providerKeyNames(cass.engine)).toContain('WORK_KEY');
  });

  test('--api-key-env with an unset variable names it', async () => {
    const cass = await startCass({ flags: { apiKeyEnv: 'NOT_THERE' } });
    await expect(resolveModel(cass.project)).rejects.toThrow('Set NOT_THERE');
  });

  test('OPENAI_BASE_URL gets the OPENAI_API_KEY beside it', async () => {
    const server = await startServer();
    const cass = await startUnconfigured({
      env: { ...AMBIENT, OPENAI_BASE_URL: server.url, MODEL_NAME: 'm' },
    });
    await cass.send('Hello');
    expect(received(server)).toEqual([['m', AMBIENT.OPENAI_API_KEY]]);
  });

  test.each([
    ['', undefined],
    ['OPENAI_API_KEY=sk-project-key', 'sk-project-key'],
    ['OPENAI_API_KEY=${GROQ_API_KEY}', '${GROQ_API_KEY}'],
  ])('the address in a trusted .env gets only what the .env holds (%s)', async (line, key) => {
    const server = await startServer();
    const files = { '.env': `MODEL_NAME=m\nOPENAI_BASE_URL=${server.url}\n${line}` };
    await (await startUnconfigured({ env: AMBIENT, files, flags: { trust: true } })).send('Hello');
    expect(received(server)).toEqual([['m', key]]);
  });

  test("a stored key stays behind when the provider's address is edited", async () => {
    const [own, other] = await Promise.all([startServer(), startServer()]);
    const cass = await startUnconfigured({ home: { 'providers.json': mine(own.url) } });
    await cass.command(`/key ${KEY}`);
    writeHome(cass, 'providers.json', mine(other.url));
    await cass.send('Hello');
    expect(received(other)).toEqual([['m', undefined]]);
  });

  test.skipIf(process.platform === 'win32')(
    'a desktop launch waits for the address and the key of its login shell',
    async () => {
      const server = await startServer();
      const cass = await startUnconfigured({ env: { SHELL: '/bin/sh' } });
      writeFiles(cass.userHome, {
        '.profile': `export OPENAI_BASE_URL=${server.url} OPENAI_API_KEY=${KEY} MODEL_NAME=m`,
      });
      void adoptLoginEnvironment(cass.engine);
      await cass.send('Hello');
      expect(received(server)).toEqual([['m', KEY]]);
    },
  );

  test('the ChatGPT sign-in never follows --base-url', async () => {
    const cass = await startCass({ flags: { model: 'chatgpt-codex:gpt' } });
    await expect(resolveModel(cass.project)).rejects.toThrow('The ChatGPT sign-in is not sent');
  });
});

describe('/key', () => {
  test('keeps a key in one private file, says so, and shows it nowhere', async () => {
    const cass = await startCass();
    expect(await cass.command('/key')).toContain('No key is sent');
    expect(await cass.command(`/key "${KEY}"`)).toContain('since no keychain was available');
    cass.model.reply(`You sent ${KEY}`);
    await cass.send(`Is ${KEY} right?`);
    expect(received(cass.model)).toEqual([['scripted', KEY]]);

    expect(JSON.stringify(await cass.call('providers.list', { project: cass.root }))).not.toContain(KEY);
    await cass.engine.close();
    const holders = readdirSync(cass.home, { recursive: true, encoding: 'utf8' }).filter((name) => {
      const path = join(cass.home, name);
      return statSync(path).isFile() && readFileSync(path, 'utf8').includes(KEY);
    });
    expect(holders).toEqual(['keys.json']);
    if (process.platform !== 'win32') expect(statSync(join(cass.home, 'keys.json')).mode & 0o777).toBe(0o600);
  });

  test('takes a variable, and says when a variable beats a saved key', async () => {
    const server = await startServer();
    const cass = await startUnconfigured({
      env: { WORK_KEY: 'sk-work-key' },
      home: { 'providers.json': mine(server.url, 'sk-literal-key') },
    });
    await cass.command('/key $WORK_KEY');
    expect(readHome(cass, 'providers.json').providers[0].api_key).toBe('$WORK_KEY');
    expect(await cass.command(`/key ${KEY}`)).toContain('WORK_KEY is used in its place');
    await cass.send('Hello');
    expect(received(server)).toEqual([['m', 'sk-work-key']]);
  });

  test.each(['sk-part one-and two', 'sk-curly’quote'])('refuses %s without quoting it', async (typed) => {
    const cass = await startCass();
    const error = await cass.command(`/key ${typed}`).catch((thrown) => thrown);
    expect(error.message).toMatch(/^(Use \/key|That key)/);
    expect(error.message).not.toContain('sk-');
  });
});

describe('redactKeys', () => {
  test("hides a /key line, and leaves a local server's dummy key alone", async () => {
    const { engine } = await startCass({ env: { OPENAI_API_KEY: 'ollama', GROQ_API_KEY: 'lm-studio' } });
    expect(redactKeys(engine, '/key short')).toBe('/key [key hidden]');
    expect(redactKeys(engine, 'ollama or lm-studio')).toBe('ollama or lm-studio');
  });

  test('hides a key anywhere, and keeps JSON valid', async () => {
    const { engine } = await startCass();
    const keys = fc.stringMatching(/^sk-[\w$&.-]{8,40}$/);
    const property = fc.property(keys, fc.string(), fc.string(), (key, before, after) => {
      engine.env.OPENAI_API_KEY = key;
      const { text } = JSON.parse(redactKeys(engine, JSON.stringify({ text: before + key + after })));
      expect(text).not.toContain(key);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('a mistyped provider after /key does not replace the saved key', async () => {
  const cass = await startCass();
  await cass.command(`/key ${KEY}`);
  await expect(cass.send('/key gemini')).rejects.toThrow('with a provider that /login lists');
  await cass.send('Hello');
  expect(received(cass.model)).toEqual([['scripted', KEY]]);
});

test.each([KEY, 'gsk_A1b2C3d4E5'])('%s in place of a variable is not repeated', async (apiKeyEnv) => {
  const cass = await startCass({ flags: { apiKeyEnv } });
  expect(await cass.send('Hello')).toBe('failed');
  expect(cass.chat.branch.at(-1).text).toContain('--api-key-env names no variable that is set');
  expect(JSON.stringify(cass.chat.branch)).not.toContain(apiKeyEnv);
});

test.each(['test-key', 'sk-no-key-required', 'your_api_key_here', 'dummy-key', 'sk-xxxxxxxx'])(
  'the stand-in key %s stays in source code',
  async (key) => {
    const { engine } = await startCass({ env: { OPENAI_API_KEY: key } });
    expect(redactKeys(engine, `key = '${key}'`)).toBe(`key = '${key}'`);
  },
);

test('the ChatGPT sign-in is hidden like a key', async () => {
  const server = await startServer();
  const cass = await startUnconfigured({ env: { CASS_PROVIDER_URLS: `chatgpt-codex=${server.url}` } });
  writeFiles(cass.userHome, { '.codex/auth.json': '{"tokens": {"access_token": "made.up.signature"}}' });
  await resolveModel(cass.project, 'chatgpt-codex:gpt');
  expect(redactKeys(cass.engine, 'Bearer made.up.signature')).toBe('Bearer [key hidden]');
});

test("`cass check` does not print a key in an address's query", async () => {
  const server = await startServer();
  const cass = await startUnconfigured({ home: { 'providers.json': mine(`${server.url}?key=${KEY}`) } });
  const report = JSON.stringify(await checkSetup(cass.project));
  expect(report).toContain(server.url);
  expect(report).not.toContain(KEY);
});
