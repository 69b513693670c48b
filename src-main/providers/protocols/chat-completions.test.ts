import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connectScripted } from '#testing/scripted-connection.ts';
import { ThinkTags } from '../think-tags.ts';

const data = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const delta = (fields, finish_reason = null) => data({ choices: [{ delta: fields, finish_reason }] });
const call = (fields, name, text) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: text } }] });
const stop = delta({}, 'stop');
const A = '{"path":"a"}';
const B = '{"path":"b"}';

/** Answers once with `raw`, and gives the reply and the next body, which carries the provider's own fields. */
async function exchange(raw, { id = 'mock', info = {}, request = {}, edit = (_messages) => {} } = {}) {
  const bodies = [];
  const fetcher = (url, init) => {
    const body = JSON.parse(init.body);
    bodies.push(body);
    return fetch(url, { ...init, body: JSON.stringify({ ...body, messages: body.messages.slice(0, 2) }) });
  };
  const { server, ask, events, messages } = await connectScripted('chat-completions', {
    endpoint: { id },
    info,
    fetcher,
  });
  server.reply({ raw });
  const reply = await ask(request);
  edit(messages);
  await ask(request);
  const body = bodies.at(-1);
  return { reply, events, body, echoed: body.messages[2] };
}

describe('call fragments', () => {
  test.each([
    [
      'an id only in the first',
      [call({ index: 0, id: 'x' }, 'read_file', '{"pa'), call({ index: 0, id: '' }, '', 'th":"a"}')],
      [A],
    ],
    [
      'two ids at index 0',
      [
        call({ index: 0, id: 'x' }, 'read_file', A),
        call({ index: 0, id: 'y' }, 'read_file', '{"path"'),
        call({ index: 0 }, null, ':"b"}'),
      ],
      [A, B],
    ],
    ['no index and no id', [call({ id: '' }, 'read_file', A), call({ id: '' }, 'read_file', B)], [A, B]],
    [
      'one id at two indexes',
      [
        call({ index: 0, id: 'x' }, 'read_file', '{"path"'),
        call({ index: 1, id: 'x' }, 'read_file', B),
        call({ index: 0, id: 'x' }, '', ':"a"}'),
      ],
      [A, B],
    ],
    [
      'interleaved by id alone',
      [
        call({ id: 'x' }, 'read_file', '{"path"'),
        call({ id: 'y' }, 'read_file', B),
        call({ id: 'x' }, '', ':"a"}'),
      ],
      [A, B],
    ],
    [
      'the name in every one',
      [
        call({ index: 0, id: 'x' }, 'read_file', '{"path"'),
        call({ index: 0, id: 'x' }, 'read_file', ':"a"}'),
        call({ index: 0, id: 'x' }, 'read_file', ''),
      ],
      [A],
    ],
    [
      'a new id in every one',
      [call({ index: 0, id: 'x' }, 'read_file', '{"path"'), call({ index: 0, id: 'y' }, '', ':"a"}')],
      [A],
    ],
    ['arguments as an object', [call({ index: 0, id: 'x' }, 'read_file', { path: 'a' })], [A]],
  ])('%s', async (_name, raw, expected) => {
    const { reply, echoed } = await exchange([...raw, stop]);
    expect(reply.calls).toMatchObject(expected.map((text) => ({ name: 'read_file', arguments: text })));
    expect(new Set(echoed.tool_calls.map(({ id }) => id)).size).toBe(expected.length);
  });
});

test('reads on through comments, empty choices and a second finish', async () => {
  const usage = {
    prompt_tokens: 9,
    completion_tokens: 2,
    total_tokens: 16,
    prompt_cache_hit_tokens: 4,
    cost: 0.5,
  };
  const { reply } = await exchange([
    ': busy\n\n',
    data({ choices: [] }),
    delta({ content: 'Hi' }, 'eos'),
    stop,
    data({ usage }),
  ]);
  expect(reply).toMatchObject({
    text: 'Hi',
    finish: 'stop',
    usage: { input: 9, cached: 4, output: 7, reasoning: 5, cost: 0.5 },
  });
});

test.each([
  ['a finish of error', delta({ content: 'x' }, 'error')],
  ["Groq's error field", data({ x_groq: { error: 'over capacity' } })],
  [
    'a call that Groq could not parse',
    data({ error: { type: 'invalid_request_error', code: 'tool_use_failed', message: 'Bad call' } }),
  ],
])('retries after %s', async (_name, frame) => {
  const { reply, events } = await exchange([frame, stop]);
  expect(reply.text).toBe('Done.');
  expect(events.filter(({ type }) => type === 'retry')).toHaveLength(1);
});

describe('reasoning goes back', () => {
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] };
  const detail = (fields) => ({
    reasoning: fields.text,
    reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }],
  });
  test.each([
    ['mock', [{ reasoning: 'Hm.' }], { reasoning: 'Hm.' }],
    ['mock', [{ reasoning_content: 'Hm.', reasoning: 'Hm.' }], { reasoning_content: 'Hm.' }],
    [
      'mock',
      [{ content: '<thi' }, { content: 'nk>Hm.</th' }, { content: 'ink>\n' }],
      { content: '<think>Hm.</think>\n\nHi' },
    ],
    ['groq', [{ reasoning: 'Hm.' }], {}],
    ['google', [{ content: '<thought>Hm.</thought>' }], {}],
    ['opencode-go', [{ reasoning: 'Hm.' }], { reasoning_content: 'Hm.' }],
    ['mistral', [{ content: [thinking] }], { content: [thinking, { type: 'text', text: 'Hi' }] }],
    [
      'openrouter',
      [detail({ text: 'H' }), detail({ text: 'm.' }), detail({ signature: 's' })],
      { reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'Hm.', signature: 's' }] },
    ],
  ])('to %s, from %j', async (id, deltas, expected) => {
    const { reply, echoed } = await exchange(
      [...deltas.map((fields) => delta(fields)), delta({ content: 'Hi' }), stop],
      { id },
    );
    expect(reply).toMatchObject({ text: 'Hi', reasoning: 'Hm.' });
    expect(echoed).toEqual({ role: 'assistant', content: 'Hi', ...expected });
  });

  test('to DeepSeek even when there was none', async () => {
    const { echoed } = await exchange([call({ index: 0, id: 'x' }, 'read_file', A), stop], {
      id: 'deepseek',
    });
    expect(echoed.reasoning_content).toBe('');
  });

  test("to Gemini as a signature, with a stand-in for another model's call", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const raw = [call({ id: '', extra_content }, 'read_file', A), stop];
    const own = await exchange(raw, { id: 'google' });
    const foreign = await exchange(raw, { id: 'google', edit: (messages) => (messages[1].model = 'a:b') });
    expect(own.echoed.tool_calls[0].extra_content).toEqual(extra_content);
    expect(foreign.echoed.tool_calls[0].extra_content.google.thought_signature).toBe(
      'skip_thought_signature_validator',
    );
  });
});

test.each([
  ['mock', { reasoning_effort: 'medium', max_tokens: 16_000 }],
  ['groq', { reasoning_effort: 'medium', max_completion_tokens: 16_000 }],
  ['deepseek', { thinking: { type: 'enabled' }, reasoning_effort: 'high', max_tokens: 16_000 }],
  ['together', { reasoning: { enabled: true }, reasoning_effort: 'medium', max_tokens: 16_000 }],
  ['novita', { enable_thinking: true, max_tokens: 16_000 }],
  ['lm-studio', { max_tokens: 16_000 }],
  [
    'mistral',
    { reasoning_effort: 'medium', max_tokens: 16_000, prompt_cache_key: 'chat-1', stream_options: undefined },
  ],
  [
    'google',
    {
      extra_body: { google: { thinking_config: { thinking_level: 'medium', include_thoughts: true } } },
      max_tokens: 16_000,
    },
  ],
  [
    'openrouter',
    {
      reasoning: { effort: 'medium' },
      max_tokens: 16_000,
      session_id: 'chat-1',
      cache_control: { type: 'ephemeral' },
    },
  ],
])('%s gets its own fields and no others', async (id, fields) => {
  const { body } = await exchange([delta({ content: 'Hi' }), stop], { id, info: { id: 'claude-x' } });
  const { messages: _messages, tools: _tools, ...rest } = body;
  expect(rest).toEqual({
    model: 'claude-x',
    stream: true,
    stream_options: { include_usage: true },
    ...fields,
  });
});

test('Mistral gets an assistant turn between a result and the user', async () => {
  const edit = (messages) => messages.push({ role: 'user', text: 'Wait.' });
  const { body } = await exchange([call({ index: 0, id: 'abcDEF123' }, 'read_file', A), stop], {
    id: 'mistral',
    edit,
  });
  expect(body.messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'assistant',
    'user',
  ]);
});

test('an id that the server uses again is not sent twice', async () => {
  const { server, ask } = await connectScripted('chat-completions');
  server.otherwise({ raw: [call({ index: 0, id: 'call_0' }, 'read_file', A), stop] });
  const [first, second] = [await ask(), await ask(), await ask()];
  expect(first.calls[0].id).not.toBe(second.calls[0].id);
  expect(server.requests).toHaveLength(3);
});

test('a field that the server refuses by name is left out from then on, for that value only', async () => {
  const { server, ask } = await connectScripted('chat-completions');
  server.reply({
    error: { status: 422, body: { detail: [{ loc: ['body', 'reasoning_effort'], msg: 'Bad value' }] } },
  });
  for (const effort of ['off', 'off', 'high']) await ask({ effort });
  expect(server.requests.map(({ body }) => body.reasoning_effort)).toEqual([
    'none',
    undefined,
    undefined,
    'high',
  ]);
});

test('a field comes back when leaving it out did not help', async () => {
  const { server, ask } = await connectScripted('chat-completions');
  const error = { status: 400, body: { message: 'Bad request (max_tokens was 16000)' } };
  server.reply({ error }, { error });
  await expect(ask()).rejects.toThrow('Bad request');
  await ask();
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([16_000, undefined, 16_000]);
});

test('a model that does not stream answers whole', async () => {
  const { server, ask } = await connectScripted('chat-completions', { info: { streaming: false } });
  server.reply({
    text: 'Both.',
    calls: [
      { name: 'read_file', input: A },
      { name: 'read_file', input: B },
    ],
  });
  expect(await ask()).toMatchObject({ text: 'Both.', calls: [{ arguments: A }, { arguments: B }] });
  expect(server.requests[0].body).not.toHaveProperty('stream_options');
});

test('think tags give the same result however the text is split', () => {
  const split = (pieces) => {
    const parts = { text: '', reasoning: '' };
    const tags = new ThinkTags((type, text) => (parts[type] += text));
    for (const piece of pieces) tags.push(piece);
    tags.end();
    return parts;
  };
  expect(split(['Use <think>a</think> tags'])).toEqual({ text: 'Use <think>a</think> tags', reasoning: '' });
  const token = fc.constantFrom(
    '<think>',
    '</think>',
    '<thought>',
    '</thought>',
    '<',
    '</th',
    ' ',
    '\n',
    'a',
  );
  fc.assert(
    fc.property(fc.array(token), (tokens) => {
      expect(split(tokens.join('').split(''))).toEqual(split([tokens.join('')]));
    }),
    { seed: 1, numRuns: 500 },
  );
});
