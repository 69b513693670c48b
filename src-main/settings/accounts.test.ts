import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startOllamaLibrary } from '#testing/ollama-library.ts';
import { writeFiles } from '#testing/scratch.ts';
import { readHome, received, serve, startServer, startUnconfigured, writeHome } from '#testing/settings.ts';
import { checkSetup } from './check.ts';

const KEY = 'sk-typed-0123456789';
const draftAt = (baseUrl, more = {}) => ({ name: 'My Server', baseUrl, key: '', model: 'scripted', ...more });

describe('a first run', () => {
  test('offers keys, the Codex sign-in and local servers, and probes nothing once a model is set', async () => {
    const groq = await startServer();
    const ollama = await startOllamaLibrary({ 'llava:latest': [], 'qwen3:8b': ['tools'] });
    onTestFinished(ollama.close);
    const broken = await serve((_, response) => response.end('<html>'));
    const CASS_PROVIDER_URLS = `groq=${groq.url},xai=${broken},chatgpt-codex=${broken},ollama=${ollama.url},lm-studio=${broken}`;
    const cass = await startUnconfigured({ env: { GROQ_API_KEY: KEY, CASS_PROVIDER_URLS } });
    writeFiles(cass.userHome, {
      '.codex/auth.json': '{"tokens": {"access_token": "made.up.token"}}',
      '.codex/config.toml': 'model = "gpt-mine"',
    });

    const offers = await cass.call('providers.offers', { project: cass.root });
    expect(offers).toMatchObject([
      { id: 'chatgpt-codex', model: 'gpt-mine' },
      { id: 'groq', found: 'Key from $GROQ_API_KEY' },
      { id: 'ollama', model: 'qwen3:8b' },
    ]);
    await cass.call('providers.save', { chat: cass.chat.id, drafts: [offers[1]] });
    await cass.send('Hello');
    expect(received(groq)).toEqual([[offers[1].model, KEY]]);

    ollama.paths.length = 0;
    expect(await cass.call('providers.offers', { project: cass.root })).toEqual([]);
    await cass.call('models.list', { chat: cass.chat.id });
    expect(ollama.paths).toEqual([]);
  });
});

describe('the wizard', () => {
  test("saves several providers in Cassady's shapes, with the typed key kept out of them", async () => {
    const [first, second] = await Promise.all([startServer(), startServer()]);
    const cass = await startUnconfigured();
    const drafts = [draftAt(` ${first.url}/ `, { key: ` ${KEY}\n` }), draftAt(second.url)];
    expect(await cass.call('providers.discover', { draft: drafts[0] })).toEqual(['scripted']);
    await cass.call('providers.test', { draft: drafts[0] });
    await cass.call('providers.save', { chat: cass.chat.id, drafts });

    expect(readHome(cass, 'config.json')).toEqual({
      default_provider: 'my-server',
      default_model: 'scripted',
    });
    const shared = { name: 'My Server', default_model: 'scripted' };
    expect(readHome(cass, 'providers.json').providers).toEqual([
      {
        ...shared,
        id: 'my-server',
        kind: 'openai-compatible',
        base_url: first.url,
        api_key: '$CASS_MY_SERVER_API_KEY',
      },
      { ...shared, id: 'my-server-2', kind: 'cassady-api', base_url: second.url },
    ]);
    await (await cass.restart()).send('Hello');
    expect(received(first)).toEqual([
      ['scripted', KEY],
      ['scripted', KEY],
    ]);
  });

  test('reports a refused key or a failing server at once', async () => {
    const cass = await startUnconfigured();
    const draft = draftAt(cass.model.url, { key: KEY });
    cass.model.reply(
      { error: { status: 401, body: { error: { message: `Wrong key ${KEY}` } } } },
      { error: { status: 503 } },
    );
    const error = await cass.call('providers.test', { draft }).catch((thrown) => thrown);
    expect(error.message).toContain('Wrong key');
    expect(error.message).not.toContain('/login');
    expect(error.message).not.toContain(KEY);
    await expect(cass.call('providers.test', { draft })).rejects.toThrow('A scripted failure');
    expect(cass.model.requests).toHaveLength(2);
  });

  test("does not send a preset's variable to an address that the user changed", async () => {
    const cass = await startUnconfigured({ env: { GROQ_API_KEY: KEY } });
    await cass.call('providers.save', {
      chat: cass.chat.id,
      drafts: [draftAt(cass.model.url, { id: 'groq' })],
    });
    await cass.send('Hello');
    expect(received(cass.model)).toEqual([['scripted', undefined]]);
  });

  test.each([
    [{ baseUrl: 'ftp://x' }, 'starts with http'],
    [{ model: ' ' }, 'Choose a model'],
    [{ key: '$9 lives' }, 'holds a space'],
    [{ key: '$' }, 'written as $NAME'],
  ])('saves nothing when one draft has %o', async (fault, message) => {
    const cass = await startUnconfigured();
    const drafts = [draftAt(cass.model.url), { ...draftAt(cass.model.url), ...fault }];
    await expect(cass.call('providers.save', { chat: cass.chat.id, drafts })).rejects.toThrow(message);
    expect(existsSync(join(cass.home, 'providers.json'))).toBe(false);
  });
});

test('/logout removes a provider with its models, key and default, and leaves the others', async () => {
  const cass = await startUnconfigured();
  const drafts = [draftAt(cass.model.url, { name: 'a', key: KEY }), draftAt(cass.model.url, { name: 'b' })];
  await cass.call('providers.save', { chat: cass.chat.id, drafts });
  writeHome(cass, 'models.json', { models: ['a', 'b'].map((provider) => ({ id: 'm', provider })) });

  expect(await cass.command('/logout')).toContain('/logout b');
  expect(await cass.command('/logout a')).toBe('Removed a.');
  expect(readHome(cass, 'providers.json').providers).toMatchObject([{ id: 'b' }]);
  expect(readHome(cass, 'models.json').models).toEqual([{ id: 'm', provider: 'b' }]);
  expect(readHome(cass, 'keys.json').keys).toEqual([]);
  expect(readHome(cass, 'config.json')).toEqual({});
  await expect(cass.command('/logout groq')).rejects.toThrow('Nothing is saved for Groq');

  expect(await cass.send('Hello')).toBe('failed');
  expect(cass.model.requests).toEqual([]);
});

test("a check fails for the default provider's missing key, and only warns of another's", async () => {
  const { url } = await startServer();
  const providers = ['a', 'b'].map((id) => ({
    id,
    kind: 'openai-compatible',
    base_url: url,
    api_key: `$KEY_${id}`,
    default_model: 'scripted',
  }));
  const problemsWith = async (env) => {
    const cass = await startUnconfigured({
      env,
      home: { 'providers.json': { providers }, 'config.json': { colour: 1 } },
    });
    return (await checkSetup(cass.project))
      .filter(({ level }) => level !== 'ok')
      .map(({ level, text }) => `${level} ${text}`);
  };
  const stranger = expect.stringMatching(/^warning .*"colour"/);
  expect(await problemsWith({ KEY_a: KEY })).toEqual([
    stranger,
    expect.stringMatching(/^warning .*Set KEY_b/),
  ]);
  expect(await problemsWith({ KEY_b: KEY })).toEqual([stranger, expect.stringMatching(/^error .*Set KEY_a/)]);
});
