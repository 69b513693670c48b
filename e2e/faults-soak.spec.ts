import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import { expect, test } from './fixtures.ts';
import { button, edit, numbered, reading, reviewIn, write } from './review-helpers.ts';
import { gate, transcript } from './window-helpers.ts';

const call = (name, input) => ({ calls: [{ name, input }] });
const JOB = call('shell', { command: 'echo soon', background: true });
/** The laps that load what is loaded once, before anything is counted. */
const WARM_UP_LAPS = 2;

/** One chat's worth of everything that starts a process, a listener or an editor. */
async function runLap(cass, lap) {
  const { page, model } = cass;
  const review = reviewIn(cass);
  const dialog = page.getByRole('dialog');
  model.reply(
    reading('a.ts', 'b.ts'),
    call('grep', { pattern: 'line 5' }),
    call('glob', { pattern: '*.ts' }),
    call('todos', { items: [{ text: `Lap ${lap}`, status: 'in_progress' }] }),
    call('shell', { command: `touch c${lap}.txt` }),
    JOB,
    call('mcp_example_add', { a: lap, b: 1 }),
    call('sub_agent', { prompt: 'Read a.ts' }),
    reading('a.ts'),
    'It has sixty lines.',
    { error: { status: 503 } },
    { calls: [edit('a.ts', 5, 'five'), edit('b.ts', 9, 'nine'), write('new.ts', 'new\n')] },
    `Lap ${lap} is done.\n\n\`\`\`ts\nconst lap = ${lap};\n\`\`\``,
  );
  await cass.send(`Lap ${lap}`);
  await expect(review.locator('.monaco-diff-editor').first()).toContainText('five');
  await button(review, 'Approve').click();
  await expect(transcript(page)).toContainText(`Lap ${lap} is done.`);

  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(page.getByRole('tabpanel').locator('.monaco-diff-editor').first()).toContainText('five');
  await cass.send('/undo');
  await button(dialog, 'Undo').click();
  await expect(dialog).toBeHidden();
  expect([cass.read('a.ts'), cass.read(`c${lap}.txt`)]).toEqual([numbered(), '']);

  for (const [reply, shown] of [
    [{ text: 'Thinking it over', hold: gate().hold }, 'Thinking it'],
    [call('shell', { command: 'echo wai""ting; sleep 600' }), 'waiting'],
  ]) {
    model.reply(reply);
    await cass.send('More');
    await expect(transcript(page)).toContainText(shown);
    const stop = page.getByRole('button', { name: 'Stop', exact: true });
    await stop.click();
    await expect(stop).toBeHidden();
  }
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await deleteChat(page);
}

/** This keeps the list of chats, and so the page, the same size from lap to lap. */
async function deleteChat(page) {
  await page.getByRole('button', { name: 'Chat actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('New chat');
}

function countDescendants(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of pairs) if (parent === member) family.add(child);
  return family.size;
}

/** Counts what survives a garbage collection in main. The engine keeps its listeners and cleanups in sets. */
function countInMain(app) {
  return app.evaluate(() => {
    const { EventEmitter, getEventListeners } = process.getBuiltinModule('node:events');
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    session.connect();
    const post = (method, params) => {
      let answer;
      session.post(method, params, (_error, result) => (answer = result));
      return answer;
    };
    const sum = (type, count) => {
      globalThis.soak = { type, count };
      const { result } = post('Runtime.evaluate', { expression: 'soak.type.prototype' });
      const { objects } = post('Runtime.queryObjects', { prototypeObjectId: result.objectId });
      const functionDeclaration =
        'function () { let n = 0; for (const it of this) try { n += soak.count(it); } catch {} return n; }';
      return post('Runtime.callFunctionOn', { objectId: objects.objectId, functionDeclaration }).result.value;
    };
    const counts = {
      handles: process.getActiveResourcesInfo().length,
      emitterListeners: sum(
        EventEmitter,
        (it) => it.eventNames().flatMap((name) => it.listeners(name)).length,
      ),
      abortListeners: sum(AbortSignal, (it) => getEventListeners(it, 'abort').length),
      engineListeners: sum(Set, (it) => [...it].filter((member) => typeof member === 'function').length),
      mainHeapMb: Math.round(process.memoryUsage().heapUsed / 2 ** 20),
    };
    session.disconnect();
    return counts;
  });
}

async function countInPage(page) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', { expression: 'Object.prototype' });
  const { objects } = await session.send('Runtime.queryObjects', { prototypeObjectId: result.objectId });
  const models = await session.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: `function () {
      const isModel = (it) => { try { return Object.hasOwn(it, '_attachedEditorCount') && !it.isDisposed(); } catch {} };
      return this.filter(isModel).length;
    }`,
  });
  await session.send('Runtime.releaseObject', { objectId: objects.objectId });
  await session.send('HeapProfiler.collectGarbage');
  const { jsEventListeners, nodes } = await session.send('Memory.getDOMCounters');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  const pageHeapMb = Math.round(usedSize / 2 ** 20);
  return { monacoModels: models.result.value, pageListeners: jsEventListeners, pageNodes: nodes, pageHeapMb };
}

async function countAll({ app, page }) {
  const { pid } = app.process();
  return {
    ...(await countInPage(page)),
    ...(await countInMain(app)),
    processes: countDescendants(pid),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    threads: readdirSync(`/proc/${pid}/task`).length,
  };
}

/** How much each count may differ by chance. A leak grows with the laps, and these do not. */
const SLACK = {
  monacoModels: 0,
  processes: 0,
  engineListeners: 0,
  abortListeners: 2,
  emitterListeners: 20,
  handles: 3,
  descriptors: 6,
  threads: 6,
  pageListeners: 20,
  pageNodes: 100,
  mainHeapMb: 15,
  pageHeapMb: 15,
};

test('a soak leaks no process, handle, listener or Monaco model', async ({ launch }, { project }) => {
  test.skip(process.platform !== 'linux', 'It counts through /proc');
  test.slow();
  const steps = project.name === 'soak' ? 2000 : 75;
  const example = { command: process.execPath, args: [join(CHECKOUT, 'examples/mcp/server.js')] };
  const cass = await launch({
    git: true,
    files: { 'a.ts': numbered(), 'b.ts': numbered() },
    homeFiles: { 'mcp.json': JSON.stringify({ mcpServers: { example } }) },
    args: ['echo', 'touch', 'sleep', 'mcp_example_add'].flatMap((rule) => ['--allow', rule]),
  });

  // Cass keeps the last 20 jobs for their output, so that list is filled first.
  cass.model.reply({ calls: Array(22).fill(JOB.calls[0]) }, 'Started.');
  await cass.send('Start jobs');
  await expect(transcript(cass.page)).toContainText('Started.');
  await deleteChat(cass.page);

  let lap = 0;
  while (lap < WARM_UP_LAPS) await runLap(cass, ++lap);
  const first = await countAll(cass);
  const warmSteps = cass.model.requests.length;
  while (cass.model.requests.length - warmSteps < steps) await runLap(cass, ++lap);

  let last;
  try {
    await expect(async () => {
      last = await countAll(cass);
      expect(Object.keys(SLACK).filter((name) => !(last[name] - first[name] <= SLACK[name]))).toEqual([]);
    }).toPass({ timeout: 30_000 });
  } finally {
    console.log(`${cass.model.requests.length - warmSteps} steps in ${lap - WARM_UP_LAPS} chats`);
    console.table({ first, last });
  }

  // The count of models sees one when there is one.
  cass.model.reply({ calls: [edit('a.ts', 5, 'five')] });
  await cass.send('Once more');
  await expect(reviewIn(cass).locator('.monaco-diff-editor')).toContainText('five');
  expect((await countInPage(cass.page)).monacoModels).toBe(first.monacoModels + 2);
});
