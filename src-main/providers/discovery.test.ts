import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { catalogueOf, lookUpModel } from './catalogue.ts';
import { listModels } from './discovery.ts';
import { pullOllamaModel } from './ollama-models.ts';
import { presetOf, PRESETS } from './presets.ts';

const { signal } = new AbortController();

/** A preset at a mock that answers by path. A number is a status. */
async function serve(id, routes) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers);
    const body = routes[request.url] ?? routes[request.url.replace(/\?.*/, '')] ?? 404;
    if (typeof body === 'number') response.writeHead(body).end();
    else response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { name, protocol, baseUrl } = presetOf({ id });
  const url = `http://127.0.0.1:${server.address().port}${new URL(baseUrl).pathname}`;
  return { seen, endpoint: { id, name, protocol, baseUrl: url, apiKey: 'made-up-key' } };
}

test.each([
  [
    'openai',
    { '/v1/models': { data: [{ id: 'gpt-4o' }, { id: 'text-embedding-3' }, { id: 'gpt-6.2-sol' }] } },
    [{ id: 'gpt-6.2-sol' }, { id: 'gpt-4o' }],
  ],
  [
    'together',
    {
      '/v1/models': [
        { id: 'a', type: 'chat', context_length: 9 },
        { id: 'b', type: 'image' },
      ],
    },
    [{ id: 'a', contextWindow: 9 }],
  ],
  [
    'groq',
    { '/openai/v1/models': { data: [{ id: 'a', context_window: 9, max_completion_tokens: 3 }] } },
    [{ contextWindow: 9, maxOutput: 3, efforts: undefined }],
  ],
  [
    'mistral',
    {
      '/v1/models': {
        data: [{ id: 'a', max_context_length: 9, capabilities: { function_calling: false, vision: true } }],
      },
    },
    [{ contextWindow: 9, tools: false, vision: true }],
  ],
  ['xai', { '/v1/models': { data: null } }, []],
  ['opencode-zen', { '/zen/v1/models': { data: [{ id: 'gemini-4' }, { id: 'a' }] } }, [{ id: 'a' }]],
  [
    'openrouter',
    {
      '/api/v1/models': {
        data: [
          {
            id: 'a',
            supported_parameters: ['tools', 'reasoning'],
            architecture: { input_modalities: ['text'] },
            reasoning: { mandatory: true, supported_efforts: ['high', 'low'] },
          },
          { id: 'b', supported_parameters: [] },
        ],
      },
    },
    [
      { tools: true, vision: false, efforts: ['low', 'high'] },
      { tools: false, efforts: [] },
    ],
  ],
  [
    'anthropic',
    {
      '/v1/models': {
        has_more: true,
        data: [
          {
            id: 'a',
            max_input_tokens: 9,
            capabilities: { thinking: { supported: true, types: { disabled: { supported: false } } } },
          },
        ],
      },
      '/v1/models?limit=1000&after_id=a': { data: [{ id: 'b', capabilities: null }] },
    },
    [{ id: 'a', contextWindow: 9, efforts: ['low', 'medium', 'high'] }, { id: 'b' }],
  ],
  [
    'google',
    {
      '/v1beta/models': {
        models: [
          { name: 'models/a', inputTokenLimit: 9, supportedGenerationMethods: ['generateContent'] },
          { name: 'models/b' },
        ],
      },
    },
    [{ id: 'a', contextWindow: 9 }],
  ],
  [
    'llama-cpp',
    {
      '/v1/models': { data: [{ id: 'a', owned_by: 'llamacpp' }] },
      '/props': { default_generation_settings: { n_ctx: 9 }, modalities: { vision: false } },
    },
    [{ contextWindow: 9, vision: false }],
  ],
  [
    'lm-studio',
    {
      '/v1/models': { data: [] },
      '/api/v1/models': {
        models: [{ key: 'a', type: 'llm', loaded_instances: [{ config: { context_length: 9 } }] }],
      },
    },
    [{ id: 'a', contextWindow: 9 }],
  ],
  ['lm-studio', { '/v1/models': { data: [{ id: 'older' }] } }, [{ id: 'older' }]],
  [
    'ollama',
    {
      '/api/tags': { models: [{ name: 'a:1b', size: 7 }] },
      '/api/show': {
        capabilities: ['completion', 'thinking'],
        model_info: { 'general.architecture': 'x', 'x.context_length': 262_144 },
      },
    },
    [{ id: 'a:1b', size: 7, contextWindow: 65_536, tools: false, vision: false, efforts: ['off', 'medium'] }],
  ],
  ['ollama', { '/api/tags': { models: [{ name: 'damaged' }] }, '/api/show': 500 }, [{ id: 'damaged' }]],
])('lists the models of %s', async (id, routes, expected) => {
  const { endpoint } = await serve(id, routes);
  expect(await listModels(endpoint, fetch, signal)).toMatchObject(expected);
});

test("Google's own list gets the key in a header", async () => {
  const { endpoint, seen } = await serve('google', { '/v1beta/models': {} });
  await listModels(endpoint, fetch, signal);
  expect(seen[0]['x-goog-api-key']).toBe('made-up-key');
});

test('a bad key fails even where the list is public, and so does an answer that is no list', async () => {
  const open = await serve('openrouter', { '/api/v1/models': { data: [] }, '/api/v1/key': 401 });
  await expect(listModels(open.endpoint, fetch, signal)).rejects.toMatchObject({ failure: 'auth' });
  const odd = await serve('xai', { '/v1/models': { hello: 'world' } });
  await expect(listModels(odd.endpoint, fetch, signal)).rejects.toThrow('sent no list of models');
});

test.each([
  ['{"status":"success"}', undefined],
  ['{"error":"file does not exist"}', 'Ollama answered: file does not exist.'],
  ['', 'The download of a broke off. Pull it again to go on from there.'],
])('a pull that ends in %j', async (ending, message) => {
  const { endpoint } = await serve('ollama', {
    '/api/pull': `{"status":"pulling","completed":1,"total":2}\n${ending}`,
  });
  const progress = [];
  const failure = await pullOllamaModel(endpoint, fetch, 'a', signal, (step) => progress.push(step)).catch(
    (error) => error.message,
  );
  expect(progress[0]).toEqual({ status: 'pulling', completed: 1, total: 2 });
  expect(failure).toBe(message);
});

test("the catalogue starts with each preset's default model", async () => {
  for (const { id, defaultModel } of PRESETS) expect((await catalogueOf(id))[0]?.id).toBe(defaultModel);
});

test('behind another server, a known model keeps only its window and its sight', async () => {
  expect(await lookUpModel(undefined, 'gpt-4o')).toEqual({
    id: 'gpt-4o',
    contextWindow: 128_000,
    vision: true,
  });
});

test('a preset is known by an older address under any name', () => {
  expect(presetOf({ id: 'work', baseUrl: 'https://api.together.xyz/v1/' })?.id).toBe('together');
});
