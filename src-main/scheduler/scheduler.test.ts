import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { describeSchedule, parseTaskRequest } from './schedule.ts';
import { schedulerOf } from './scheduler.ts';
import { taskStoreOf } from './task-store.ts';

const FULL = { flags: { mode: 'full-access' } };
const tasks = (cass) => schedulerOf(cass.engine).list(cass.project);
const runWith = (cass, status) => cass.until(() => tasks(cass)[0]?.runs.find((run) => run.status === status));
const makeDue = (cass, ago = 0) =>
  taskStoreOf(cass.engine).change(tasks(cass)[0].id, (task) => (task.nextAt = Date.now() - ago));

async function schedule(args, options = FULL) {
  const cass = await startCass(options);
  schedulerOf(cass.engine).start();
  await cass.send(`/schedule ${args}`);
  return cass;
}

test.each([
  ['every 5m shell uv run pytest', 'every 5m', 'uv run pytest'],
  ['every 30 seconds shell echo ping', 'every 30s', 'echo ping'],
  ['Every 1 Hour PROMPT run the shell tests', 'every 1h', 'run the shell tests'],
  ['every hour prompt x', 'every 1h', 'x'],
  ['every 1h 30min prompt x', 'every 1h30m', 'x'],
  ['in 10m shell x', 'once', 'x'],
  ['cron "0 9 * * 1-5" prompt x', 'cron 0 9 * * 1-5', 'x'],
])('%s', (args, when, text) => {
  const request = parseTaskRequest(args);
  expect([describeSchedule(request.schedule), request.text]).toEqual([when, text]);
});

test.each([
  ['every 5 shell x', 'not an interval'],
  ['every 5 months shell x', 'not an interval'],
  ['every 0s shell x', 'out of range'],
  ['cron 61 * * * * shell x', 'not a usable cron'],
  ['every 5m npm test', 'Say when, and what'],
])('%s is refused', (args, cause) => expect(() => parseTaskRequest(args)).toThrow(cause));

test('a command is approved once, when it is scheduled, and a refusal schedules nothing', async () => {
  const cass = await startCass();
  schedulerOf(cass.engine).start();
  for (const approved of [false, true]) {
    const outcome = cass.send('/schedule every 1h shell echo ran | tee -a log');
    (await cass.nextApproval()).answer({ approved });
    await outcome;
    expect(tasks(cass)).toHaveLength(Number(approved));
  }
  await makeDue(cass);
  expect((await runWith(cass, 'done')).output).toBe('ran');

  const { chat } = await cass.until(() => tasks(cass)[0].chat && tasks(cass)[0]);
  const { records, title } = await cass.call('chat.open', { chat });
  expect([title, records[0].paths]).toEqual(['Task: echo ran | tee -a log', ['log']]);
});

test('a read-only chat cannot schedule a command, and its prompts stay read-only', async () => {
  const cass = await schedule('in 1h shell touch m', { flags: { mode: 'read-only' } });
  expect(tasks(cass)).toEqual([]);
  await cass.send('/schedule in 1h prompt make m');
  const later = await cass.restart(FULL);
  later.model.reply({ calls: [{ name: 'shell', input: { command: 'touch m' } }] });
  schedulerOf(later.engine).runNow(tasks(later)[0].id);
  await runWith(later, 'done');
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
});

test('a reminder runs in its own chat, and notifies with its answer', async () => {
  const cass = await startCass();
  schedulerOf(cass.engine).start();
  cass.model.reply('Time to commit.');
  const notes = [];
  cass.engine.listen((event) => event.type === 'notify' && notes.push(event));
  await cass.send('/schedule in 1s prompt remind me to commit');
  await runWith(cass, 'done');
  expect(notes).toMatchObject([{ body: 'Time to commit.', chat: tasks(cass)[0].chat }]);
  expect(tasks(cass)[0].nextAt).toBeNull();
  expect(cass.chat.branch.some(({ type }) => type === 'assistant')).toBe(false);
});

test('a prompt that needs approval shows as blocked, notifies and expires, and later runs are logged', async () => {
  const cass = await startCass();
  schedulerOf(cass.engine).start();
  cass.model.otherwise({ calls: [{ name: 'shell', input: { command: 'touch m' } }] });
  const notes = [];
  cass.engine.listen((event) => event.type === 'notify' && notes.push(event));
  await cass.send('/schedule every 1s prompt make m');
  for (const status of ['blocked', 'skipped', 'expired']) await runWith(cass, status);
  await cass.until(() => cass.model.requests.length > 1);
  expect(notes.length).toBeGreaterThan(0);
  expect(existsSync(join(cass.root, 'm'))).toBe(false);
});

test('what was missed while Cass was closed runs once, even with two engines open', async () => {
  const before = await schedule('every 1h shell echo ran >> log');
  await before.engine.close();
  await makeDue(before, 10 * 3_600_000);
  const engines = [await before.restart(), await before.restart()];
  for (const { engine } of engines) schedulerOf(engine).start();
  for (const cass of engines) await runWith(cass, 'done');
  expect(before.read('log')).toBe('ran\n');
  expect(tasks(engines[0])[0].runs).toHaveLength(1);
  expect(tasks(engines[0])[0].nextAt).toBeGreaterThan(Date.now());
});

test('a task never overlaps itself, shows its output live, and can be stopped', async () => {
  const cass = await schedule('every 1h shell echo started; sleep 60');
  const [{ id }] = tasks(cass);
  await cass.call('tasks.runNow', { id });
  await cass.until(() => tasks(cass)[0].runs[0]?.output.includes('started'));
  await cass.call('tasks.runNow', { id });
  await runWith(cass, 'skipped');
  await cass.call('tasks.stop', { id });
  expect((await runWith(cass, 'stopped')).output).toContain('started');
});

test('a failed run goes to the agent with its output, and tasks pause and clear', async () => {
  const cass = await schedule('every 1h shell echo boom; exit 3');
  const [{ id }] = tasks(cass);
  await makeDue(cass);
  await cass.call('tasks.sendRun', { id, chat: cass.chat.id, run: (await runWith(cass, 'failed')).id });
  await cass.chat.idle();
  expect(cass.model.requests[0].messages[0].text).toMatch(/boom\n\[exit 3\]/);

  await cass.call('tasks.pause', { id, paused: true });
  expect(await cass.command('/tasks')).toMatch(/every 1h.*paused \| failed/);
  expect(await cass.command('/tasks clear')).toBe('Removed 1 task.');
});

test('a broken, copied or miswritten task file is named, and holds up no other task', async () => {
  const cass = await schedule('every 1h shell echo ran');
  const [task] = taskStoreOf(cass.engine).all;
  const put = (id, text) => cass.write(join(cass.home, 'tasks', `${id}.json`), text);
  const due = { ...task, createdAt: task.createdAt + 1, nextAt: 1 };
  put('torn', '{ "version": 1,');
  put('cron', JSON.stringify({ ...due, id: 'cron', schedule: { kind: 'cron', pattern: '61 * * * *' } }));
  put('copy', JSON.stringify(due));
  const fresh = await cass.restart();
  expect(await fresh.command('/tasks')).toMatch(/cron\.json[^]*torn\.json/);

  schedulerOf(fresh.engine).start();
  await fresh.until(() => tasks(fresh).find(({ id }) => id === 'copy').runs[0]?.status === 'done');
  expect(tasks(fresh).map(({ runs }) => runs.length)).toEqual([0, 1]);
});

test('a task whose project is gone is paused, and says so', async () => {
  const cass = await schedule('every 1h prompt summarise');
  const notes = [];
  cass.engine.listen((event) => event.type === 'notify' && notes.push(event.body));
  rmSync(cass.root, { recursive: true });
  await makeDue(cass);
  await cass.until(() => notes.length > 0);
  expect([tasks(cass)[0].paused, cass.model.requests]).toEqual([true, []]);
  expect(notes).toEqual([expect.stringContaining(cass.root)]);
});

test("a run that another process left open is closed by Stop, by /tasks, or by the task's next run", async () => {
  const cass = await schedule('every 1h shell echo ran');
  const [{ id }] = tasks(cass);
  const abandon = (run) =>
    taskStoreOf(cass.engine).change(id, ({ runs }) =>
      runs.push({ id: run, at: 1, status: 'running', output: '' }),
    );
  await abandon('a');
  await cass.call('tasks.stop', { id });
  expect(tasks(cass)[0].runs[0].status).toBe('stopped');
  await abandon('listed');
  expect(await cass.command('/tasks')).toContain('stopped');
  expect(tasks(cass)[0].runs[1].status).toBe('stopped');
  await abandon('b');
  await makeDue(cass);
  await runWith(cass, 'done');
  expect(tasks(cass)[0].runs.map(({ status }) => status)).toEqual(['done', 'stopped', 'stopped', 'stopped']);
});

test('a recurring prompt gets its last answer, and does not grow with each run', async () => {
  const cass = await schedule('every 1h prompt report');
  for (const number of [1, 2, 3]) {
    cass.model.reply(`Report ${number}`);
    await makeDue(cass);
    await cass.until(() => tasks(cass)[0].runs[0]?.output === `Report ${number}`);
  }
  const last = JSON.stringify(cass.model.requests[2].messages);
  expect([last.includes('Report 1'), last.includes('Report 2')]).toEqual([false, true]);
});
