import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectScripted, KEY, TOOLS } from '#testing/scripted-connection.ts';

const PROTOCOLS = ['chat-completions', 'responses', 'anthropic', 'ollama'] as const;
const read = (path) => ({ name: 'read_file', input: { path } });
const never = new Promise<void>(() => {});
const image = { mime: 'image/png', base64: 'aGVsbG8=' };

describe.each(PROTOCOLS)('%s', (protocol) => {
  const connect = (options?) => connectScripted(protocol, options);

  test('streams reasoning, text and parallel calls, and reports usage', async () => {
    const { server, ask, events } = await connect();
    const usage = { input: 100, cached: 60, output: 30, reasoning: 10 };
    server.reply({
      reasoning: 'Two files.',
      text: 'Reading é😀.',
      calls: [read('a'), read('b')],
      usage,
      pieceSize: 3,
    });
    const reply = await ask();

    expect(reply).toMatchObject({
      text: 'Reading é😀.',
      reasoning: 'Two files.',
      finish: 'stop',
      model: 'mock:scripted',
    });
    expect(reply.calls.map((call) => call.arguments)).toEqual(['{"path":"a"}', '{"path":"b"}']);
    expect(reply.usage).toEqual(protocol === 'ollama' ? { ...usage, cached: 0, reasoning: 0 } : usage);
    expect(events.filter(({ type }) => type === 'text').map(({ text }) => text)).toEqual([
      'Rea',
      'din',
      'g é',
      '😀.',
    ]);
    expect(events.filter(({ type }) => type === 'call')).toHaveLength(2);
    expect(server.requests[0]).toMatchObject({ system: 'Be brief.', tools: ['read_file', 'write_file'] });
  });

  test("sends back the provider's ids and reasoning, and each request extends the last byte for byte", async () => {
    const bodies = [];
    const { server, ask } = await connect({
      fetcher: (url, init) => (bodies.push(init.body), fetch(url, init)),
    });
    server.reply(
      { reasoning: 'First.', calls: [read('a'), read('b')] },
      { reasoning: 'Second.', text: 'Read.' },
      { calls: [read('c')] },
    );
    for (let step = 0; step < 4; step++) await ask();

    expect(bodies).toHaveLength(4);
    for (const [index, body] of bodies.slice(1).entries())
      expect(body.startsWith(bodies[index].slice(0, -2))).toBe(true);
    expect(server.requests[3].messages.slice(1, 5)).toMatchObject([
      {
        role: 'assistant',
        reasoning: 'First.',
        calls: [
          { id: 'call_1_0', ...read('a') },
          { id: 'call_1_1', ...read('b') },
        ],
      },
      { role: 'tool', call: 'call_1_0', text: 'Ran read_file.' },
      { role: 'tool', call: 'call_1_1' },
      { role: 'assistant', reasoning: 'Second.', text: 'Read.' },
    ]);
  });

  test.each(PROTOCOLS)('takes over a chat from %s, without its reasoning', async (other) => {
    const before = await connectScripted(other, { info: { ref: 'other:model' } });
    before.server.reply({ reasoning: 'Private.', text: 'Reading.', calls: [read('a')] });
    await before.ask();
    const { server, ask } = await connect();
    await ask({ messages: before.messages });

    expect(server.requests[0].messages[1]).toMatchObject({
      text: 'Reading.',
      calls: [{ id: expect.stringMatching(/^[a-z\d]{9}$/) }],
    });
    expect(JSON.stringify(server.requests[0].body)).not.toContain('Private.');
  });

  test('returns a cut call as it came, and the chat goes on', async () => {
    const { server, ask } = await connect();
    const write = { name: 'write_file', input: { path: 'a', content: 'x'.repeat(40) } };
    server.reply({ reasoning: 'Long.', text: 'Writing.', calls: [write], finish: 'length' });
    const reply = await ask();

    expect(reply.finish).toBe('length');
    const cut = protocol === 'ollama' ? [] : ['{"path":"a","content":"xxxxxxxxx'];
    expect(reply.calls.map((call) => call.arguments)).toEqual(cut);
    expect((await ask()).text).toBe('Done.');
  });

  test('sends an untidy history in a form that the server takes', async () => {
    const { server, ask } = await connect();
    const calls = [
      { id: 'functions.read:0', name: 'functions.read', arguments: '{"path": oops' },
      { id: 'x'.repeat(90), name: '', arguments: '[1]' },
    ];
    await ask({
      messages: [
        { role: 'user', text: `Half an emoji: ${'😀'[0]}, and \\ud83d as text` },
        { role: 'assistant', text: ' \n', calls: [], model: 'a:b' },
        { role: 'user', text: '' },
        { role: 'assistant', text: '\n', calls, model: 'a:b' },
        ...calls.map(({ id, name }) => ({ role: 'tool', call: id, name, text: '', failed: true })),
      ],
    });
    expect(server.requests[0].messages).toMatchObject([
      { text: 'Half an emoji: \uFFFD, and \\ud83d as text' },
      { calls: [{ input: {} }, { input: {} }] },
      { text: '(no output)' },
      { text: '(no output)' },
    ]);
  });

  test('gives a call with no arguments an empty object, and maps a name that servers refuse', async () => {
    const { server, ask } = await connect();
    server.reply(({ tools }) => ({ calls: [{ name: tools[0], input: '' }] }));
    const reply = await ask({ tools: [{ ...TOOLS[0], name: `9.${'long'.repeat(30)}` }] });
    expect(reply.calls).toMatchObject([{ name: `9.${'long'.repeat(30)}`, arguments: '{}' }]);
  });

  test("carries the user's images and a tool's", async () => {
    const { server, ask, messages } = await connect();
    messages[0] = { role: 'user', text: '', images: [image] };
    server.reply({ calls: [read('a.png'), read('b')] });
    await ask();
    Object.assign(messages[2], { images: [image], failed: true });
    await ask();
    expect(server.requests[1].messages.flatMap(({ images = [] }) => images)).toEqual(
      Array(2).fill('data:image/png;base64,aGVsbG8='),
    );
  });

  test.each([
    ['an overloaded server', { error: { status: 529 } }],
    ['a stream that ends early', { text: 'Half', drop: true }],
    ['a stream that stalls', { text: 'Half', hold: never }],
  ])('retries %s, and says so', async (_name, failure) => {
    const { server, ask, events } = await connect({ stallMs: 'hold' in failure ? 400 : undefined });
    server.reply(failure);
    server.otherwise('Whole.');
    expect((await ask()).text).toBe('Whole.');
    expect(events).toContainEqual({
      type: 'retry',
      attempt: 1,
      delayMs: 0,
      reason: expect.stringContaining('Mock'),
    });
  });

  test('retries an error inside a stream', async () => {
    const { server, ask, events } = await connect();
    const error = { type: 'overloaded_error', message: 'Overloaded' };
    const raw = {
      'chat-completions': `data: ${JSON.stringify({ error })}\n\n`,
      responses: `data: ${JSON.stringify({ type: 'response.failed', response: { error } })}\n\n`,
      anthropic: `event: error\ndata: ${JSON.stringify({ type: 'error', error })}\n\n`,
      ollama: '{"error":"Overloaded"}\n',
    }[protocol];
    server.reply({ raw: [raw] });
    expect((await ask()).text).toBe('Done.');
    expect(events[0]).toMatchObject({ type: 'retry', reason: 'Mock answered: Overloaded.' });
  });

  test('gives up after six tries', async () => {
    const { server, ask } = await connect();
    server.otherwise({ error: { status: 500 } });
    await expect(ask()).rejects.toThrow(/try 6\. Try again later/);
    expect(server.requests).toHaveLength(6);
  });

  test('does not retry a bad key, and never repeats it', async () => {
    const { server, ask } = await connect();
    server.reply({ error: { status: 401, body: { error: { message: `Incorrect key ${KEY}` } } } });
    await expect(ask()).rejects.toMatchObject({
      failure: 'auth',
      message: 'Mock answered 401: Incorrect key [key]. Set a working key with /login or `cass login`.',
    });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['mid-stream', { text: 'Half', hold: never }],
    ['during a countdown', { error: { status: 429, headers: { 'retry-after': '100' } } }],
  ])("stops %s with the signal's reason", async (_name, step) => {
    const { server, model, messages } = await connect();
    const controller = new AbortController();
    const reason = new Error('Stop.');
    server.reply(step);
    const request = { system: 's', messages, tools: [], effort: 'off', fast: false, cacheKey: 'c' };
    await expect(model.reply(request, controller.signal, () => controller.abort(reason))).rejects.toBe(
      reason,
    );
  });

  test('stops a stream even when the signal no longer reaches it', async () => {
    const { server, model, messages } = await connect({
      fetcher: (url, init) => fetch(url, { ...init, signal: null }),
    });
    const controller = new AbortController();
    server.reply({ text: 'Half', hold: never });
    const request = { system: 's', messages, tools: [], effort: 'off', fast: false, cacheKey: 'c' };
    await expect(model.reply(request, controller.signal, () => controller.abort())).rejects.toThrow(
      'aborted',
    );
  });

  test("sends its own key, and nothing from the process's environment", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])
      vi.stubEnv(name, 'leaked');
    for (const name of ['OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_CUSTOM_HEADERS'])
      vi.stubEnv(name, 'x-leak: leaked');
    const keyed = await connect();
    const keyless = await connect({ endpoint: { apiKey: undefined } });
    await Promise.all([keyed.ask(), keyless.ask()]);

    const expected = protocol === 'anthropic' ? { 'x-api-key': KEY } : { authorization: `Bearer ${KEY}` };
    expect(keyed.server.requests[0].headers).toMatchObject(expected);
    expect(JSON.stringify(keyless.server.requests[0].headers)).not.toMatch(/leaked|authorization|api-key/);
  });

  test('follows no redirect', async () => {
    const { server, ask } = await connect();
    let visits = 0;
    const elsewhere = createServer((_request, response) => response.end(String(++visits))).listen(
      0,
      '127.0.0.1',
    );
    await once(elsewhere, 'listening');
    onTestFinished(() => void elsewhere.close());
    server.reply({
      error: { status: 307, headers: { location: `http://127.0.0.1:${elsewhere.address().port}/` } },
    });
    await expect(ask()).rejects.toThrow(/redirect.*Check the base URL/);
    expect(visits).toBe(0);
  });

  test('says at once when the server is not running', async () => {
    const { server, ask, events } = await connect();
    await server.close();
    await expect(ask()).rejects.toThrow(`Nothing answers at ${server.url}. Start Mock`);
    expect(events).toEqual([]);
  });

  test('blames a bad request on a new image, and on no image when there is none', async () => {
    const { server, ask } = await connect();
    server.reply(
      { error: { status: 400, body: { error: 'Bad input' } } },
      { error: { status: 400, body: { error: 'No model image-x' } } },
    );
    await expect(ask({ messages: [{ role: 'user', text: 'Look.', images: [image] }] })).rejects.toMatchObject(
      { failure: 'image' },
    );
    await expect(ask()).rejects.toMatchObject({ failure: 'refused' });
  });

  test("estimates a cost only from the user's prices", async () => {
    const { server, ask } = await connect({ info: { price: { input: 2, output: 10 } } });
    server.reply({ text: 'Hi.', usage: { input: 500_000, output: 100_000 } });
    expect((await ask()).usage).toMatchObject({ cost: 2, costIsEstimate: true });
  });

  test('keeps one connection open across steps', async () => {
    const { server, ask } = await connect();
    for (let step = 0; step < 8; step++) await ask();
    expect(new Set(server.requests.map(({ port }) => port)).size).toBeLessThanOrEqual(2);
  });
});
