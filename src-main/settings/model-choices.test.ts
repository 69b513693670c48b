import { describe, expect, onTestFinished, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { startOllamaLibrary } from '#testing/ollama-library.ts';
import { readHome, received, startServer, startUnconfigured } from '#testing/settings.ts';
import { resolveModel } from './models.ts';

describe('/model', () => {
  async function start() {
    const [a, b] = await Promise.all([startServer(), startServer()]);
    const providers = [
      { id: 'a', kind: 'cassady-api', base_url: a.url, default_model: 'small' },
      { id: 'b', kind: 'cassady-api', base_url: b.url },
    ];
    const models = [{ id: 'large', provider: 'b', reasoning: { default_effort: 'high' } }];
    return {
      a,
      b,
      cass: await startUnconfigured({ home: { 'providers.json': { providers }, 'models.json': { models } } }),
    };
  }

  test.each(['large', 'b:large', '3'])('switches with %s, and the choice persists', async (given) => {
    const { cass, b } = await start();
    expect(await cass.command('/model')).toContain('1. `a:small` (in use)\n2. `a:scripted`\n3. `b:large`');
    expect(await cass.command(`/model ${given}`)).toContain('Now using `b:large`');
    await cass.send('Hello');
    expect(received(b)).toEqual([['large', undefined]]);
    expect(cass.chat.options.effort).toBe('high');
    expect(readHome(cass, 'config.json')).toEqual({ default_provider: 'b', default_model: 'large' });
    expect((await resolveModel((await cass.restart()).project)).info.ref).toBe('b:large');
  });

  test('completes, doubts an unlisted name, and refuses a number past the list', async () => {
    const { cass } = await start();
    expect(await cass.call('commands.complete', { chat: cass.chat.id, line: '/model lar' })).toMatchObject([
      { line: '/model b:large' },
    ]);
    expect(await cass.command('/model tpyo')).toContain('does not list this model');
    await expect(cass.command('/model 99')).rejects.toThrow('There is no model 99');
  });

  test("remembers a choice for a --base-url address without touching Cassady's files", async () => {
    const cass = await startCass();
    expect(await cass.command('/model other')).toContain('New chats follow --model');
    const next = await cass.restart({ flags: { model: undefined } });
    expect((await resolveModel(next.project)).info.ref).toBe('endpoint:other');
    expect(() => readHome(cass, 'config.json')).toThrow('ENOENT');
  });
});

describe('/models', () => {
  async function start() {
    const ollama = await startOllamaLibrary({ 'llava:latest': ['vision'], 'qwen3:8b': ['tools'] });
    onTestFinished(ollama.close);
    return { ollama, cass: await startUnconfigured({ env: { CASS_PROVIDER_URLS: `ollama=${ollama.url}` } }) };
  }

  test('lists those with tools, with sizes and numbers that /model takes', async () => {
    const { cass, ollama } = await start();
    expect(await cass.command('/models all')).toContain('1. `llava:latest` · 4.7 GB · no tools');
    expect(await cass.command('/models')).toMatch(/^1\. `qwen3:8b` · 4\.7 GB\n\n/);
    expect(await cass.command('/model 1')).toBe(
      'Now using `ollama:qwen3:8b`, with a window of 40,960 tokens.',
    );
    expect(readHome(cass, 'providers.json').providers).toMatchObject([
      { id: 'ollama', base_url: `${ollama.url}/v1` },
    ]);
  });

  test('pulls with progress, can be stopped, and reports a failure', async () => {
    const { cass, ollama } = await start();
    const stopped = cass.send('/models pull phi4');
    await cass.until(() => cass.chat.live.activity?.label === 'Pulling phi4: 50% of 2.0 GB');
    await cass.chat.cancel();
    expect(await stopped).toBe('cancelled');
    expect(await cass.call('ollama.pulls', {})).toEqual([]);

    ollama.finishPulls();
    expect(await cass.command('/models pull phi4')).toContain('Pulled `phi4`');
    expect(await cass.command('/models')).toContain('`phi4`');
    expect(await cass.command('/models pull missing')).toContain('file does not exist');
  });
});
