import { expect, test } from './fixtures.ts';
import { gate, messageBox, transcript } from './window-helpers.ts';

test('Markdown streams in with coloured code, and nothing in it runs or loads', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  const log = transcript(page);
  const { hold, release } = gate();
  const text = [
    '## Fish &amp; chips',
    `![tracker](${model.url}/pixel.png) <img src="${model.url}/tag.png"> [run](javascript:alert(1))`,
    '<script>document.title = "ran"</script>',
    '- [x] ticked\n- [ ] open',
    '| a | b |\n|-|-|\n| 1 | 2 |',
    '```ts\nconst total: number = 1; // sum\n```',
  ].join('\n\n');
  model.reply({ reasoning: 'Weighing it up.', text, hold, pieceSize: 7 });
  await cass.send('Show me');

  await expect(log.locator('[data-token]').first()).toHaveText('const');
  await expect(log.getByRole('heading')).toHaveText('Fish & chips');
  await expect(log).toContainText('<script>document.title = "ran"</script>');
  await expect(log.locator('img, script, a[href^=javascript]')).toHaveCount(0);
  release();
  await expect(log).toHaveAttribute('aria-busy', 'false');

  await expect(log).not.toContainText('Weighing it up.');
  await page.keyboard.press('Control+Shift+r');
  await expect(log).toContainText('Weighing it up.');

  await log.getByRole('button', { name: 'Copy code' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe('const total: number = 1; // sum');
  await cass.expectAccessible();
  await page.emulateMedia({ colorScheme: 'dark' });
  await cass.expectAccessible();

  model.reply(`Deep:\n${'>'.repeat(20_000)}`);
  await cass.send('Go deep');
  await expect(log).toContainText('Deep:\n>>>>');
});

test('tool rows show their outcome, merge reads, stream output and expand', async ({ launch }) => {
  const cass = await launch({
    files: { 'a.ts': 'let a = 1; // one\n', 'b.ts': 'let b;\n' },
    args: ['--full-access'],
  });
  const { page, model } = cass;
  const log = transcript(page);
  const read = (path) => ({ name: 'read_file', input: { path } });
  cass.write(
    'wait.cjs',
    "console.log('warming' + ' up'); setInterval(() => require('fs').existsSync('go') && process.exit(3), 20);",
  );
  model.reply(
    { calls: [read('a.ts'), read('b.ts'), read('c.ts')] },
    { calls: [{ name: 'edit_file', input: { path: 'a.ts', old_string: '1', new_string: '2' } }] },
    { calls: [{ name: 'shell', input: { command: 'node wait.cjs' } }] },
  );
  await cass.send('Go');

  await expect(log).toContainText('warming up');
  cass.write('go', '');
  await expect(log).toContainText('Done.');
  await expect(log.getByRole('button', { expanded: false })).toHaveText([
    'Read 2 files a.ts, b.ts',
    /^Read c.ts .*does not exist/,
    'Edit a.ts +1−1',
    'Run node wait.cjs exit 3',
  ]);
  await expect(log).not.toContainText('let a = 2;');

  await page.keyboard.press('Control+o');
  await expect(log).toContainText('let a = 2;');
  await expect(log).toContainText('let b;');
  await expect(log.locator('[data-token]').first()).toBeAttached();
  await cass.expectAccessible();
  await page.keyboard.press('Control+o');
  await expect(log).not.toContainText('let a = 2;');
});

test('a retry counts down, and a failure offers another try', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  const log = transcript(page);
  model.reply({ error: { status: 429, headers: { 'retry-after': '30' } } });
  await cass.send('Hello');
  await expect(log.getByRole('timer')).toHaveText(/^in \d+s$/);
  await messageBox(page).press('Control+c');
  await expect(log).toContainText('Stopped.');

  model.reply({ error: { status: 401 } }, 'Back again.');
  await cass.send('Hello again');
  await log.getByRole('alert').getByRole('button', { name: 'Retry' }).click();
  await expect(log).toContainText('Back again.');
  await expect(log.getByRole('alert').getByRole('button')).toBeHidden();
});

test('a sub-agent has a live transcript and a stop of its own', async ({ launch }) => {
  const cass = await launch({ files: { 'a.ts': 'let a;\n' } });
  const { page, model } = cass;
  const log = transcript(page);
  model.reply(
    { calls: [{ name: 'sub_agent', input: { prompt: 'Survey the code' } }] },
    { calls: [{ name: 'read_file', input: { path: 'a.ts' } }] },
    { text: 'So far, one variable', hold: gate().hold },
    'Carrying on alone.',
  );
  await cass.send('Look around');

  const nested = log.getByRole('group', { name: 'Sub-agent' });
  await expect(nested).toContainText('So far, one variable');
  await expect(nested.getByRole('button', { name: /^Read a.ts/ })).toBeVisible();
  await cass.expectAccessible();
  await log.getByRole('button', { name: 'Stop sub-agent' }).click();
  await expect(log).toContainText('Carrying on alone.');

  const reopened = transcript(await cass.restart());
  await reopened.getByRole('button', { name: /^Research Survey the code/ }).click();
  await expect(reopened.getByRole('group', { name: 'Sub-agent' })).toContainText('So far, one variable');
});

test('an earlier run folds to one line, which opens by a click or for a match', async ({ launch }) => {
  const cass = await launch({ files: { 'a.txt': 'a needle\n' } });
  const { page } = cass;
  const calls = ['one', 'two', 'needle'].map((pattern) => ({ name: 'grep', input: { pattern } }));
  cass.model.reply({ calls }, 'Found it.', 'You are welcome.');
  await cass.send('Search');
  await expect(transcript(page)).toContainText('Found it.');
  await cass.send('Thanks');
  const run = transcript(page).getByRole('button', { name: '3 tool calls' });
  const searches = transcript(page).getByRole('button', { name: /^Search / });
  await expect(run).toBeVisible();
  await expect(searches).toHaveCount(0);
  await run.click();
  await expect(searches).toHaveCount(3);
  await run.click();
  await expect(searches).toHaveCount(0);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('a needle');
  await expect(transcript(page).getByText('a needle')).toBeVisible();
});

test('a reply that grows by screens at a time is drawn once, and takes the pointer meanwhile', async ({
  launch,
}) => {
  const { page, model, send } = await launch();
  const { hold, release } = gate();
  const text = `${'A paragraph.\n\n'.repeat(600)}The end.`;
  model.reply({ text, pieceSize: 1400, piecesPerSecond: 10, hold });
  const seen = await page.evaluateHandle(() => {
    const replies = new Set();
    const pointers = new Set();
    new MutationObserver(() => {
      for (const reply of document.querySelectorAll('article[aria-label=Cass]')) {
        replies.add(reply);
        pointers.add(getComputedStyle(reply).pointerEvents);
      }
    }).observe(document.body, { childList: true, subtree: true });
    return { replies, pointers };
  });
  await send('Go on at length');
  await expect(transcript(page).getByText('The end.')).toBeInViewport();
  release();
  expect(await seen.evaluate(({ replies, pointers }) => [replies.size, ...pointers])).toEqual([1, 'auto']);
});
