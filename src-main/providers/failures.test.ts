import { expect, test } from 'vitest';
import { connectScripted } from '#testing/scripted-connection.ts';
import { explain, Refusal } from './failures.ts';

const endpoint = { id: 'mock', name: 'Mock', protocol: 'chat-completions', baseUrl: 'http://mock.invalid' };
const said = (message, more = {}) => ({ error: { message, ...more } });
const explained = (status, body, headers = {}, id = 'mock') =>
  explain(new Refusal(body, status, new Headers(headers)), { ...endpoint, id });

test.each([
  ...[408, 409, 429, 500, 503, 529].map((status) => ['passing', status, said('Later')]),
  ['passing', 400, said('Bad call', { code: 'tool_use_failed' })],
  ['passing', 402, said('In flight'), { 'retry-after': '2' }],
  ['passing', 400, said('Odd'), { 'x-should-retry': 'true' }],
  [
    'passing',
    429,
    [said('You exceeded your current quota', { details: [{ quotaId: 'RequestsPerMinute' }] })],
  ],
  ['passing', 429, said('Rate limit: reduce the length of the messages or wait')],
  ['refused', 500, said('Odd'), { 'x-should-retry': 'false' }],
  ['refused', 404, said('No such model')],
  ['refused', undefined, said('Bad', { type: 'invalid_request_error' })],
  ['quota', 402, said('Pay')],
  ['quota', 429, said('Empty', { code: 'insufficient_quota' })],
  ['quota', 429, said('Empty', { type: 'workspace_spend_limit_reached' })],
  ['quota', 429, said('Empty', { type: 'usage_not_included' })],
  ['quota', 429, said('Empty', { type: 'GoUsageLimitError' })],
  ['quota', 429, [said('Empty', { details: [{ quotaId: 'RequestsPerDayPerModel' }] })]],
  ['auth', 401, ''],
  ['auth', 400, [said('API key not valid. Please pass a valid API key.')]],
  ['overflow', 400, said('Too long', { code: 'context_length_exceeded' })],
  ['overflow', undefined, { message: 'Your input exceeds the context window of this model' }],
  ['overflow', 400, said('prompt is too long: 250000 tokens > 200000 maximum')],
  ['overflow', 400, [said('The input token count (1200000) exceeds the maximum number of tokens allowed')]],
  ['overflow', 400, { error: "This model's maximum prompt length is 131072" }],
  ['overflow', 400, said('Please reduce the length of the messages or completion')],
  ['overflow', 413, said('Request too large on tokens per minute (TPM)')],
  ['overflow', 400, { message: 'too large for model with 32768 maximum context length' }],
  ['overflow', 400, said("The input is longer than the model's context length")],
  ['overflow', 500, said('the request exceeds the available context size')],
  ['overflow', 400, { error: 'tokens to keep is greater than the context length' }],
  ['overflow', 400, '', {}, 'cerebras'],
  ['image', 500, said('image input is not supported')],
  ['image', 404, said('No endpoints found that support image input')],
])('%s: %s %j', (failure, status, body, headers, id) => {
  expect(explained(status, body, headers, id).failure).toBe(failure);
});

test.each([said('Why'), { error: 'Why' }, { message: 'Why' }, { detail: 'Why' }, [said('Why')], 'Why'])(
  'finds the reason in %j',
  (body) => expect(explained(400, body).message).toBe('Mock answered 400: Why.'),
);

test('waits as long as the provider asks', () => {
  const delay = (headers, body = '') => explained(429, body, headers).retryAfterMs;
  expect(delay({ 'retry-after-ms': '250', 'retry-after': '9' })).toBe(250);
  expect(delay({ 'retry-after': '9' })).toBe(9000);
  expect(delay({ 'retry-after': new Date(Date.now() + 60_000).toUTCString() })).toBeCloseTo(60_000, -4);
  expect(delay({}, [said('Quota', { details: [{ retryDelay: '7.5s' }] })])).toBe(7500);
  expect(delay({})).toBeUndefined();
});

test('an empty Codex quota says when it comes back', () => {
  const { message } = explained(
    429,
    said('Limit', { type: 'usage_limit_reached', resets_at: 1_900_000_000 }),
  );
  expect(message).toContain(`Wait until ${new Date(1.9e12).toLocaleString()}`);
});

test.each([
  [{ status: 429, headers: { 'retry-after': '3600' } }, 'Try again in 60 minutes'],
  [{ status: 200, body: '<html>', headers: { 'content-type': 'text/html' } }, 'sent a web page'],
  [{ status: 403, body: '<html><title>Blocked</title><body>…' }, 'answered 403: Blocked.'],
])('fails at once on %j', async (error, message) => {
  const { server, ask } = await connectScripted('chat-completions');
  server.reply({ error });
  await expect(ask()).rejects.toThrow(message);
});

test('a key that cannot go in a header is refused without being shown', async () => {
  const { ask } = await connectScripted('chat-completions', { endpoint: { apiKey: 'sk-first\nsecond' } });
  await expect(ask()).rejects.toThrow(/^The key for Mock has a character that no key has/);
});
