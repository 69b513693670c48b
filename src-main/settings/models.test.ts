import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { readHome, received, serve, startServer, startUnconfigured, writeHome } from '#testing/settings.ts';
import { currentModel, resolveModel, resolveVisionModel } from './models.ts';
import { presetProviders } from './providers.ts';

const entry = (id, base_url, more = {}) => ({ id, kind: 'openai-compatible', base_url, ...more });
const infoOf = async (cass, ref?) => (await resolveModel(cass.project, ref)).info;

describe('the default model', () => {
  test('needs no file and no key with --base-url and --model', async () => {
    const cass = await startCass();
    expect(await cass.send('Hello')).toBe('done');
    expect(received(cass.model)).toEqual([['scripted', undefined]]);
    expect(readdirSync(cass.home).filter((name) => name.endsWith('.json'))).toEqual([]);
    expect(await resolveModel(cass.project)).toBe(await resolveModel(cass.project));
  });

  test('comes from a flag, else the environment, else a trusted .env, else the files', async () => {
    const { url } = await startServer();
    const home = {
      'providers.json': { providers: [entry('mine', url, { default_model: 'from-providers' })] },
      'config.json': { default_provider: 'mine', default_model: 'from-config' },
    };
    const files = { '.env': 'MODEL_NAME=from-project' };
    const env = { MODEL_NAME: 'from-name', CASS_MODEL: 'from-cass' };
    const idWith = async (options) =>
      (await infoOf(await startUnconfigured({ home, files, ...options }))).ref;

    expect(await idWith({ env, flags: { trust: true, model: 'from-flag' } })).toBe('mine:from-flag');
    expect(await idWith({ env, flags: { trust: true } })).toBe('mine:from-cass');
    expect(await idWith({ env: { ...env, CASS_MODEL: ' ' }, flags: { trust: true } })).toBe('mine:from-name');
    expect(await idWith({ flags: { trust: true } })).toBe('mine:from-project');
    expect(await idWith({})).toBe('mine:from-config');
    expect(await idWith({ home: { ...home, 'config.json': {} } })).toBe('mine:from-providers');
  });

  test('is found through models.json when config.json names no provider', async () => {
    const [first, second] = await Promise.all([startServer(), startServer()]);
    const id = 'accounts/fireworks/models/qwen3p7-plus';
    const cass = await startUnconfigured({
      env: { FIREWORKS_API_KEY: 'fw-key-12345' },
      home: {
        'config.json': { default_model: id, default_access_mode: 'read-only', show_reasoning: null },
        'providers.json': {
          providers: [
            entry('other', first.url, { api_key: 'other-key-1' }),
            entry('fireworks', second.url, { api_key: '$FIREWORKS_API_KEY' }),
          ],
        },
        'models.json': {
          models: [
            {
              id,
              provider: 'fireworks',
              display_name: 'Qwen',
              context_length: 262_144,
              reasoning: { required: true, request_format: 'reasoning_object' },
            },
          ],
        },
      },
    });
    await cass.send('Hello');
    expect(received(first)).toEqual([]);
    expect(received(second)).toEqual([[id, 'fw-key-12345']]);
    expect(second.requests[0].body.reasoning).toEqual({ effort: 'medium' });
    expect(await infoOf(cass)).toMatchObject({
      name: 'Qwen',
      contextWindow: 262_144,
      efforts: ['low', 'medium', 'high'],
    });
  });

  test("follows config.json's legacy keys", async () => {
    const server = await startServer();
    const config = {
      provider: 'openai-compatible',
      model: 'old',
      base_url: `${server.url}/`,
      api_key_env: 'OLD_KEY',
    };
    const cass = await startUnconfigured({
      env: { OLD_KEY: 'old-key-12345' },
      home: { 'config.json': config },
    });
    await cass.send('Hello');
    expect(received(server)).toEqual([['old', 'old-key-12345']]);
  });

  test("is the only keyed provider's own in a script, and the user's to choose in the window", async () => {
    const env = { GROQ_API_KEY: 'gsk-12345678', CASS_PROVIDER_URLS: `groq=${(await startServer()).url}` };
    expect((await infoOf(await startUnconfigured({ env, interactive: false }))).provider).toBe('groq');
    const cass = await startUnconfigured({ env });
    await expect(infoOf(cass)).rejects.toThrow('No model is set up yet');
    expect(await cass.call('models.current', { chat: cass.chat.id })).toBeNull();
  });

  test('and its entry in models.json are found in any letter case', async () => {
    const cass = await startUnconfigured({
      home: {
        'config.json': { default_provider: 'mine', default_model: 'coder' },
        'providers.json': { providers: [entry('Mine', (await startServer()).url)] },
        'models.json': { models: [{ id: 'Coder', provider: 'MINE', context_length: 9000 }] },
      },
    });
    expect(await infoOf(cass)).toMatchObject({ ref: 'Mine:coder', contextWindow: 9000 });
  });

  test('changes when a file is edited by hand', async () => {
    const cass = await startUnconfigured({ home: { 'config.json': { default_model: 'one' } } });
    writeHome(cass, 'providers.json', { providers: [entry('mine', cass.model.url)] });
    expect((await infoOf(cass)).ref).toBe('mine:one');
    writeHome(cass, 'config.json', { default_model: 'two-two' });
    expect((await infoOf(cass)).ref).toBe('mine:two-two');
  });

  test.each([
    [{ baseUrl: 'localhost:1234', model: 'm' }, '--base-url needs an address that starts with http'],
    [{ model: 'groq:' }, 'Name a model after "groq:"'],
    [{ model: 'stranger' }, 'cannot tell whose model "stranger" is'],
    [{ model: 'endpoint:m' }, 'Pass --base-url again'],
  ])('is refused with a next step for %o', async (flags, message) => {
    await expect(infoOf(await startUnconfigured({ flags }))).rejects.toThrow(message);
  });
});

test.each([
  ['llava:latest', 'endpoint', 'llava:latest'],
  ['mistral:7b', 'endpoint', 'mistral:7b'],
  ['openai/gpt-4o-mini:free', 'endpoint', 'openai/gpt-4o-mini:free'],
  ['google:gemini-x', 'google', 'gemini-x'],
  ['Google:gemini-x', 'google', 'gemini-x'],
  ['ollama:qwen3:8b', 'ollama', 'qwen3:8b'],
])('%s is a model of %s', async (ref, provider, id) => {
  const { url } = await startServer();
  const cass = await startCass({
    env: { GOOGLE_API_KEY: 'g-12345678', CASS_PROVIDER_URLS: `google=${url},ollama=${url}` },
  });
  expect(await infoOf(cass, ref)).toMatchObject({ provider, id });
});

describe('the context window', () => {
  test("comes from the flag, else models.json, else the server's list, else the catalogue, else 128k", async () => {
    const data = ['described', 'gpt-4o'].map((id) => ({ id, context_length: 50_000 }));
    const url = await serve((_, response) => response.end(JSON.stringify({ data })));
    const home = {
      'providers.json': { providers: [entry('mine', url)] },
      'models.json': { models: [{ id: 'described', provider: 'mine', context_length: 9000 }] },
    };
    const windowOf = async (ref, flags = {}) =>
      (await infoOf(await startUnconfigured({ home, flags }), ref)).contextWindow;
    expect(await windowOf('described', { contextWindow: 4000 })).toBe(4000);
    expect(await windowOf('described')).toBe(9000);
    expect(await windowOf('gpt-4o')).toBe(50_000);
    expect(await windowOf('gpt-4.1')).toBeGreaterThan(1_000_000);
    expect(await windowOf('unheard-of')).toBe(128_000);
  });

  test.each([200, 404])('is asked for once across starts, when the server answers %i', async (status) => {
    let asked = 0;
    const baseUrl = await serve((_, response) => {
      asked++;
      response.writeHead(status).end(JSON.stringify({ data: [{ id: 'scripted', context_length: 7000 }] }));
    });
    const cass = await startCass({ flags: { baseUrl } });
    await Promise.all([infoOf(cass), infoOf(cass)]);
    expect((await infoOf(await cass.restart())).contextWindow).toBe(status === 200 ? 7000 : 128_000);
    expect(asked).toBe(1);
  });

  test('is asked for again after a server that was still starting', async () => {
    const statuses = [503, 200];
    const baseUrl = await serve((_, response) => {
      response
        .writeHead(statuses.shift())
        .end(JSON.stringify({ data: [{ id: 'scripted', context_length: 7000 }] }));
    });
    const cass = await startCass({ flags: { baseUrl } });
    expect([await infoOf(cass), await infoOf(cass)]).toMatchObject([
      { contextWindow: 128_000 },
      { contextWindow: 128_000 },
    ]);
    expect((await infoOf(await cass.restart())).contextWindow).toBe(7000);
  });

  test("comes from a hosted provider's old list, while a new one is on its way", async () => {
    const list = (context_length) => JSON.stringify({ data: [{ id: 'm', context_length }] });
    let answer = (response) => response.end(list(7000));
    const url = await serve((_, response) => answer(response));
    const env = { CASS_PROVIDER_URLS: `groq=${url}`, GROQ_API_KEY: 'made-up' };
    const first = await startUnconfigured({ env });
    await infoOf(first, 'groq:m');
    const cass = await first.restart();
    const [name] = readdirSync(`${cass.home}/cache`).filter((file) => file.startsWith('models-'));
    writeHome(cass, `cache/${name}`, { ...readHome(cass, `cache/${name}`), at: 0 });

    const asked = new Promise((resolve) => (answer = resolve));
    expect((await infoOf(cass, 'groq:m')).contextWindow).toBe(7000);
    (await asked).end(list(9000));
    await expect.poll(async () => (await infoOf(cass, 'groq:m')).contextWindow).toBe(9000);
  });

  test('does not wait for a server that never lists its models', async () => {
    const cass = await startCass({ flags: { baseUrl: await serve(() => {}) } });
    expect((await infoOf(cass)).contextWindow).toBe(128_000);
  });
});

test('prices that the user enters reach the model, and can be taken back', async () => {
  const cass = await startCass();
  const change = (overrides) =>
    cass.call('models.override', { project: cass.root, ref: 'scripted', overrides });
  await change({ price: { input: 1, output: 5 } });
  expect((await infoOf(cass)).price).toEqual({ input: 1, output: 5 });
  await change({});
  expect((await infoOf(cass)).price).toBeUndefined();
  expect(existsSync(`${cass.home}/models.json`)).toBe(false);
});

test('VISION_MODEL beats the setting, and keeps its own window', async () => {
  const settings = { visionModel: 'from-setting' };
  const visionOf = async (options) => (await resolveVisionModel((await startCass(options)).project))?.info;
  expect(await visionOf({})).toBeUndefined();
  expect(await visionOf({ settings })).toMatchObject({ id: 'from-setting' });
  expect(
    await visionOf({ settings, env: { VISION_MODEL: 'llava:latest' }, flags: { contextWindow: 999 } }),
  ).toMatchObject({ ref: 'endpoint:llava:latest', contextWindow: 128_000 });
});

test('prices stay with the address that they were entered for', async () => {
  const cass = await startCass();
  const overrides = { price: { input: 1, output: 5 } };
  await cass.call('models.override', { project: cass.root, ref: 'scripted', overrides });
  const { url } = await startServer();
  expect(
    (await infoOf(await cass.restart({ flags: { baseUrl: url, model: 'scripted' } }))).price,
  ).toBeUndefined();
});

test("Cassady's default model belongs to Fireworks, whatever other keys are set", async () => {
  const model = 'accounts/fireworks/models/qwen3p7-plus';
  const cass = await startUnconfigured({
    env: { OPENAI_API_KEY: 'sk-ambient-openai' },
    home: { 'config.json': { default_model: model } },
  });
  expect((await currentModel(cass.chat)).ref).toBe(`fireworks:${model}`);
});

test.each([
  ['gpu', 'http://gpu:11434'],
  [' gpu:80/ollama/ ', 'http://gpu/ollama'],
  ['https://ollama.example.com', 'https://ollama.example.com'],
  ['0.0.0.0', 'http://localhost:11434'],
  ['[::]:5000', 'http://localhost:5000'],
  ['[::1]', 'http://[::1]:11434'],
  [':5000', 'http://localhost:5000'],
  ['no such host', 'http://localhost:11434'],
])('OLLAMA_HOST=%s is %s', (OLLAMA_HOST, address) => {
  expect(presetProviders({ OLLAMA_HOST }).find(({ id }) => id === 'ollama').baseUrl).toBe(address);
});
