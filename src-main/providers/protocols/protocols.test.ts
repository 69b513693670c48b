import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectScripted } from '#testing/scripted-connection.ts';

const read = { name: 'read_file', input: { path: 'a' } };
const refusal = (message) => ({ error: { status: 400, body: { error: { message } } } });

describe('Anthropic', () => {
  test.each([
    [
      'claude-opus-5-6',
      'high',
      { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort: 'high' } },
    ],
    ['claude-opus-4-6', 'low', { thinking: { type: 'adaptive' } }],
    [
      'claude-haiku-4-5-20251001',
      'high',
      { thinking: { type: 'enabled', budget_tokens: 8000 }, max_tokens: 16_000 },
    ],
    ['claude-haiku-5-5', 'off', { thinking: { type: 'disabled' } }],
  ])('%s at effort %s', async (id, effort, expected) => {
    const { server, ask } = await connectScripted('anthropic', { info: { id } });
    await ask({ effort });
    expect(server.requests[0].body).toMatchObject({ ...expected, cache_control: { type: 'ephemeral' } });
  });

  const elide = (messages) => void (messages[2].text = '[Superseded.]');
  const compact = (messages) => void messages.splice(0, 3, { role: 'user', text: 'A summary.' });
  test.each([
    ['elision', 'claude-opus-5-6', 0, elide, ['Thought 1.', 'Thought 3.']],
    ['compaction', 'claude-opus-5-6', 0, compact, ['Thought 3.']],
    ['elision', 'unknown', 1, elide, ['Thought 3.']],
    ['compaction', 'unknown', 1, compact, ['Thought 3.']],
  ])('bound thinking survives %s, for %s with %i refusals', async (_name, id, refusals, rewrite, kept) => {
    let sent = 0;
    const { server, ask, messages, events } = await connectScripted('anthropic', {
      info: { id },
      fetcher: (url, init) => (sent++, fetch(url, init)),
    });
    server.otherwise(() => ({ reasoning: `Thought ${server.requests.length}.`, calls: [read] }));
    await ask();
    await ask();
    rewrite(messages);
    await ask();
    await ask();

    expect(server.requests[3].messages.flatMap(({ reasoning }) => reasoning ?? [])).toEqual(kept);
    expect(sent).toBe(4 + refusals);
    expect(events.some(({ type }) => type === 'retry')).toBe(false);
  });

  test('thinking is left out up front when the system prompt changes', async () => {
    let sent = 0;
    const { server, ask } = await connectScripted('anthropic', {
      info: { id: 'claude-opus-5-6' },
      fetcher: (url, init) => (sent++, fetch(url, init)),
    });
    server.otherwise({ reasoning: 'Hm.', calls: [read] });
    await ask();
    await ask({ system: 'Plan first.' });
    expect([sent, server.requests[1].messages[1].reasoning]).toEqual([2, undefined]);
  });

  test('reports the priced usage of a reply that failed, and of one that was stopped', async () => {
    const { server, model, messages } = await connectScripted('anthropic', {
      info: { price: { input: 2, output: 0 } },
    });
    server.reply(
      { text: 'Half', drop: true, usage: { input: 500_000 } },
      { text: 'Again', hold: new Promise(() => {}), usage: { input: 1_000_000 } },
    );
    const costs = [];
    const stop = new AbortController();
    const onLostUsage = ({ cost }) => costs.push(cost);
    const request = { system: 's', messages, tools: [], effort: 'off', cacheKey: 'c', onLostUsage };
    const reply = model.reply(request, stop.signal, ({ text }) => text === 'Again' && stop.abort());
    await expect(reply).rejects.toThrow('aborted');
    expect(costs).toEqual([1, 2]);
  });

  test('a full window in mid-reply is an overflow', async () => {
    const { server, ask } = await connectScripted('anthropic');
    const delta = {
      type: 'message_delta',
      delta: { stop_reason: 'model_context_window_exceeded' },
      usage: {},
    };
    server.reply({ raw: [`event: message_delta\ndata: ${JSON.stringify(delta)}\n\n`] });
    await expect(ask()).rejects.toMatchObject({ failure: 'overflow' });
  });
});

describe('Responses', () => {
  test('replays items whole, and takes the reported cost', async () => {
    const { server, ask } = await connectScripted('responses', { info: { price: { input: 9, output: 9 } } });
    server.reply({ reasoning: 'Hm.', text: 'Reading.', calls: [read], usage: { cost: 0.25 } });
    const { usage } = await ask();
    await ask();
    expect([usage.cost, usage.costIsEstimate]).toEqual([0.25, undefined]);
    expect(server.requests[1].body.input.slice(1, 4)).toMatchObject([
      { type: 'reasoning', encrypted_content: 'sealed' },
      { type: 'message', phase: 'commentary' },
      { type: 'function_call', id: 'fc_call_1_0', arguments: '{"path":"a"}' },
    ]);
  });

  test('fast mode and effort go only to a model that has them', async () => {
    const able = await connectScripted('responses', { info: { fast: true, efforts: ['low', 'high'] } });
    const plain = await connectScripted('responses', { info: { efforts: [] } });
    for (const { ask } of [able, plain]) await ask({ fast: true, effort: 'off' });
    expect(able.server.requests[0].body).toMatchObject({
      service_tier: 'priority',
      reasoning: { effort: 'low' },
    });
    expect(Object.keys(plain.server.requests[0].body)).not.toEqual(expect.arrayContaining(['service_tier']));
    expect(plain.server.requests[0].body).not.toHaveProperty('reasoning');
  });

  test("Codex rereads the app's sign-in for each request, and never writes it", async () => {
    const codexHome = mkdtempSync(join(tmpdir(), 'codex-'));
    onTestFinished(() => rmSync(codexHome, { recursive: true }));
    const path = join(codexHome, 'auth.json');
    const signIn = (exp) => {
      const token = `head.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.made-up`;
      writeFileSync(path, `\uFEFF${JSON.stringify({ tokens: { access_token: token, account_id: 'acct' } })}`);
      return token;
    };
    const endpoint = { id: 'chatgpt-codex', codexHome, apiKey: undefined };
    const { server, ask } = await connectScripted('responses', { endpoint });

    await expect(ask()).rejects.toThrow(/no ChatGPT sign-in.*codex login/);
    signIn(1);
    await expect(ask()).rejects.toThrow(/expired.*codex login/);
    const token = signIn(Date.now());
    const stored = readFileSync(path);
    await ask({ system: '' });
    expect(server.requests[0].headers).toMatchObject({
      authorization: `Bearer ${token}`,
      'chatgpt-account-id': 'acct',
      'session-id': 'chat-1',
    });

    server.reply({ error: { status: 401, body: { detail: `Revoked: ${token}` } } });
    await expect(ask()).rejects.toThrow(/Revoked: \[key\]\. Run `codex login`/);
    expect(readFileSync(path)).toEqual(stored);
  });
});

describe('Ollama', () => {
  const long = [
    { role: 'user', text: 'word '.repeat(7200) },
    { role: 'user', text: 'Well?' },
  ];

  test('sets the window, so a 9,000-token request arrives whole', async () => {
    const { server, ask } = await connectScripted('ollama', { info: { contextWindow: 32_768 } });
    await ask({ messages: long });
    expect(server.requests[0].messages).toHaveLength(2);
  });

  test('a request that does not fit is an overflow, never cut in silence', async () => {
    const { ask } = await connectScripted('ollama', { info: { contextWindow: 4096 } });
    await expect(ask({ messages: long })).rejects.toMatchObject({ failure: 'overflow' });
  });

  test('stops asking a model to think once it says that it cannot', async () => {
    const { server, ask } = await connectScripted('ollama');
    server.reply(refusal('"scripted" does not support thinking'));
    await ask();
    await ask();
    expect(server.requests.map(({ body }) => body.think)).toEqual([true, undefined, undefined]);
  });
});

test('OpenCode speaks to each model in its own protocol, and names the chat', async () => {
  const endpoint = { id: 'opencode-go', protocol: 'chat-completions' };
  for (const [id, protocol] of [
    ['minimax-m3', 'anthropic'],
    ['gpt-99', 'responses'],
    ['kimi-k3', 'chat-completions'],
  ]) {
    const { server, ask } = await connectScripted(protocol, { endpoint, info: { id } });
    await ask();
    expect(server.requests[0].headers['x-opencode-session']).toBe('chat-1');
  }
});

test.each([
  ['chat-completions', '/'],
  ['chat-completions', '/chat/completions'],
  ['responses', '/responses/'],
  ['ollama', '/v1'],
])('a %s base URL may end in %s', async (protocol, ending) => {
  const { server, endpoint, ask } = await connectScripted(protocol);
  endpoint.baseUrl = server.url + ending;
  expect((await ask()).text).toBe('Done.');
});
