import { expect, test } from 'vitest';
import { lastOf } from '#shared/views/calls.ts';
import { addUsage, formatCost, formatDollars, NO_USAGE } from '#shared/views/usage.ts';
import { startCass } from '#testing/cass.ts';
import { preferencesOf } from '../settings/preferences.ts';

const usage = { input: 1000, cached: 400, output: 50, reasoning: 10, cost: 0.25 };
const step = (pattern) => ({ calls: [{ name: 'grep', input: { pattern } }], usage });
const answer = { text: 'Done.', usage };

test('counts the turn and the chat, with sub-agents, across a restart', async () => {
  const cass = await startCass();
  cass.model.reply(
    answer,
    { calls: [{ name: 'sub_agent', input: { prompt: 'Look.' } }], usage },
    answer,
    answer,
  );
  await cass.send('One.');
  await cass.send('Two.');

  const resumed = await cass.restart();
  expect(await resumed.call('usage.get', { chat: resumed.chat.id })).toMatchObject({
    turn: { input: 3000, cached: 1200, output: 150, reasoning: 30, cost: 0.75 },
    chat: { input: 4000, cost: 1 },
  });
  const text = await resumed.command('/tokens');
  expect(text).toContain('| This chat | 4,000 | 1,600 | 200 | 40 | $1.00 |');
  expect(text).toContain('| Sub-agents, endpoint:scripted | 1,000 | 400 | 50 | 10 | $0.25 |');
  expect(await resumed.command('/status')).toContain('4,000 in (1,600 cached), 200 out (40 reasoning)');
});

test('a branch that was left still counts', async () => {
  const cass = await startCass();
  cass.model.otherwise(answer);
  await cass.send('One.');
  cass.chat.moveHead(null);
  await cass.send('One again.');
  expect(await cass.call('usage.get', { chat: cass.chat.id })).toMatchObject({
    turn: { cost: 0.25 },
    chat: { cost: 0.5 },
  });
});

test('a cost says when it is unknown, incomplete or an estimate', () => {
  const unpriced = addUsage(NO_USAGE, { ...usage, cost: undefined });
  expect(formatCost(unpriced)).toBeUndefined();
  expect(formatCost(addUsage(unpriced, usage))).toBe('at least $0.25');
  expect(formatCost(addUsage(NO_USAGE, { ...usage, costIsEstimate: true }))).toBe('$0.25 (estimate)');
  expect([0, 0.00001, 0.0123, 0.5, 10].map(formatDollars)).toEqual([
    '$0.00',
    '<$0.0001',
    '$0.0123',
    '$0.50',
    '$10.00',
  ]);
});

test('a cap pauses the chat, and asks again after as much again', async () => {
  const cass = await startCass({ settings: { costCap: 0.5 } });
  cass.model.reply(...'abcde'.split('').map(step));
  const turn = cass.send('Go.');

  const first = await cass.nextApproval();
  expect(first).toMatchObject({ kind: 'confirm', detail: 'This chat has used $0.50, and its cap is $0.50.' });
  expect(cass.model.requests).toHaveLength(2);
  first.answer({ approved: true });
  (await cass.nextApproval()).answer({ approved: false });
  expect(await turn).toBe('failed');
  expect(cass.model.requests).toHaveLength(4);
});

test("headless, a cap stops the run even with --yes, and counts a running sub-agent's tokens", async () => {
  const cass = await startCass({ settings: { tokenCap: 2000 }, interactive: false, flags: { yes: true } });
  cass.model.reply(
    { calls: [{ name: 'sub_agent', input: { prompt: 'Look.' } }], usage },
    step('a'),
    step('b'),
  );
  expect(await cass.send('Go.')).toBe('failed');
  expect(cass.model.requests).toHaveLength(2);
  expect(lastOf(cass.chat.branch, 'notice').text).toContain('has used 2,100 tokens');
});

test('a cost cap says when it has nothing to count', async () => {
  const cass = await startCass({ settings: { costCap: 1 } });
  await cass.send('One.');
  await cass.send('Two.');
  expect(lastOf(cass.chat.branch, 'notice').text).toContain('The cost cap cannot count');
});

test('/fast is saved, and is active only where the model offers it', async () => {
  const cass = await startCass();
  expect(await cass.command('/fast')).toContain('unavailable with this model');
  await cass.send('Hello.');
  expect(cass.model.requests[0].body).not.toHaveProperty('service_tier');

  const models = [{ id: 'scripted', provider: 'endpoint', fast_mode: { supported: true } }];
  cass.write(`${cass.home}/models.json`, JSON.stringify({ models }));
  const resumed = await cass.restart();
  expect(await resumed.command('/fast STATUS')).toBe('Fast mode is on.');
  await resumed.send('Again.');
  expect(cass.model.requests[1].body.service_tier).toBe('priority');

  await resumed.command('/fast off');
  expect(preferencesOf(resumed.engine).fast).toBe(false);
  await expect(resumed.send('/fast maybe')).rejects.toThrow('takes on, off or status');
});
