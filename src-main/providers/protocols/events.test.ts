import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connectScripted } from '#testing/scripted-connection.ts';

const TEXT = 'hé😀';
const INPUT = '{"path":"a"}';
const stream = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

const message = { content: TEXT, tool_calls: [{ function: { name: 'read_file', arguments: INPUT } }] };
const piece = { choices: [{ delta: message }] };
const stop = { choices: [{ delta: {}, finish_reason: 'stop' }] };
const completion = { choices: [{ message, delta: {} }] };
const use = { type: 'tool_use', id: 'a', name: 'read_file' };
const output = [
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: TEXT }] },
  { type: 'function_call', call_id: 'a', name: 'read_file', arguments: INPUT },
];

/** The body arrives a byte at a time. */
async function connect(protocol, body, type = 'text/event-stream') {
  const bytes = [...Buffer.from(body)].map((byte) => Uint8Array.of(byte));
  const fetcher = async () => new Response(ReadableStream.from(bytes), { headers: { 'content-type': type } });
  return connectScripted(protocol, { fetcher });
}

test.each([
  ['no [DONE], role or usage', 'chat-completions', stream(piece, stop)],
  ['CRLF, and no last line break', 'chat-completions', stream(piece, stop).replaceAll('\n', '\r\n').trim()],
  ['[DONE] and no finish reason', 'chat-completions', stream(piece, '[DONE]')],
  ['keep-alives as data', 'chat-completions', stream('', 'ping', piece, 'null', stop)],
  ['a last chunk that repeats the message', 'chat-completions', stream(piece, completion, stop)],
  ['a stream labelled as JSON', 'chat-completions', stream(piece, stop), 'application/json'],
  ['a stream labelled as a page', 'chat-completions', stream(piece, stop), 'text/html'],
  ['JSON labelled as text', 'chat-completions', JSON.stringify(completion, null, 2), 'text/plain'],
  ['no pieces', 'responses', stream({ type: 'response.completed', response: { output } })],
  ['JSON in place of a stream', 'responses', JSON.stringify({ output, error: null }), 'application/json'],
  [
    'no event names or usage, and text in the opening block',
    'anthropic',
    stream(
      { type: 'message_start', message: {} },
      { type: 'content_block_start', content_block: { type: 'text', text: TEXT } },
      { type: 'content_block_start', content_block: { ...use, input: {} } },
      { type: 'content_block_delta', delta: { type: 'input_json_delta', partial_json: INPUT } },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
    ),
  ],
  [
    'JSON in place of a stream',
    'anthropic',
    JSON.stringify({
      type: 'message',
      content: [
        { type: 'text', text: TEXT },
        { ...use, input: { path: 'a' } },
      ],
    }),
    'application/json',
  ],
])('reads %s (%s)', async (_name, protocol, body, type) => {
  const { ask } = await connect(protocol, body, type);
  const reply = await ask();
  expect(reply).toMatchObject({
    text: TEXT,
    finish: 'stop',
    calls: [{ name: 'read_file', arguments: INPUT }],
  });
  expect(reply.usage).toBeUndefined();
});

test.each([
  ['an error in a 200', '{"error":"Unexpected endpoint or method."}', "the provider's base URL"],
  ['only [DONE]', stream('[DONE]'), 'broke off'],
  ['a damaged event', stream(piece, '{"choices":[{"del', stop), 'a damaged event'],
  ['half a JSON body', JSON.stringify(completion).slice(0, 30), 'a damaged event'],
])('%s is no reply', async (_name, body, reason) => {
  const { ask } = await connect('chat-completions', body);
  await expect(ask()).rejects.toThrow(reason);
});

test('keeps its connection when the body ends a moment after [DONE]', async () => {
  const responses = [];
  const server = createServer((_request, response) => {
    responses.push(response);
    response.write(stream(piece, stop, '[DONE]'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  let connections = 0;
  server.on('connection', () => connections++);
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const { ask } = await connectScripted('chat-completions', { endpoint: { baseUrl } });
  for (let step = 0; step < 8; step++) {
    await ask();
    responses.at(-1).end();
  }
  expect(connections).toBeLessThanOrEqual(3);
});
