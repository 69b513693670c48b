import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from './faults-helpers.ts';
import { bar, button, reviewIn, write } from './review-helpers.ts';
import { gate, messageBox, transcript } from './window-helpers.ts';

const DRAFT = 'Half a thought';

function savedDrafts(home) {
  const paths = readdirSync(home, { recursive: true }).filter((path) => /drafts.\w+\.json$/.test(path));
  return paths.map((path) => readFileSync(join(home, path), 'utf8')).join();
}

async function expectDraftToSend({ page }, model) {
  await expect(messageBox(page)).toHaveValue(DRAFT);
  model.reply(({ messages }) => `You said: ${messages.at(-1).text.slice(-DRAFT.length)}`);
  await messageBox(page).press('Enter');
  await expect(transcript(page)).toContainText(`You said: ${DRAFT}`);
}

test('a crashed renderer keeps the draft and the waiting review', async ({ launch }) => {
  const cass = await launch();
  cass.model.reply({ calls: [write('new.txt', 'new\n')] });
  await cass.send('Go');
  await expect(reviewIn(cass)).toContainText('new.txt');
  await messageBox(cass.page).fill(DRAFT);
  await expect.poll(() => savedDrafts(cass.home)).toContain(DRAFT);

  await cass.app.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    const loaded = new Promise((resolve) => contents.once('did-finish-load', () => resolve()));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    return loaded;
  });
  // Playwright gives up on a page that crashed, so the new one is driven through main.
  const inPage = (code) =>
    cass.app.evaluate(
      ({ webContents }, text) => webContents.getAllWebContents()[0].executeJavaScript(text),
      code,
    );
  const approve = `[...document.querySelectorAll('button')].find((it) => it.innerText.startsWith('Approve'))`;
  await expect.poll(() => inPage(`document.querySelector('[aria-label=Message]')?.value`)).toBe(DRAFT);
  await expect.poll(() => inPage(`${approve}?.click(), document.body.innerText`)).toContain('Done.');
  expect(cass.read('new.txt')).toBe('new\n');
});

test('a link that stays down keeps the draft, and the review is there when it returns', async ({
  prepare,
}) => {
  const cass = await prepare();
  const url = new URL(await cass.start('serve').firstLine());
  const serverPort = Number(url.port);
  const links = [];
  let down = false;
  const tunnel = createServer((client) => {
    if (down) return client.destroy();
    const upstream = connect(serverPort, '127.0.0.1');
    for (const end of [client, upstream]) links.push(end.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(tunnel.listen(0, '127.0.0.1').unref(), 'listening');
  url.port = tunnel.address().port;
  const page = await cass.browse(url.href);
  cass.model.reply({ calls: [write('new.txt', 'new\n')] });
  await cass.send('Go');
  await expect(reviewIn(cass).locator('.monaco-editor')).toContainText('new');

  down = true;
  for (const link of links) link.destroy();
  await messageBox(page).fill(DRAFT);
  await once(tunnel, 'connection');
  await once(tunnel, 'connection');
  down = false;
  await expect.poll(() => savedDrafts(cass.home)).toContain(DRAFT);
  await button(reviewIn(cass), 'Approve').click();
  await expect(transcript(page)).toContainText('Done.');
  expect(cass.read('new.txt')).toBe('new\n');
  await expectDraftToSend(cass, cass.model);
  tunnel.close();
});

test('a stalled provider can be stopped, and what it said and the draft both stay', async ({ launch }) => {
  const cass = await launch();
  cass.model.reply({ text: 'First I will', calls: [write('new.txt', 'new\n')], hold: gate().hold });
  await cass.send('Go');
  await expect(transcript(cass.page)).toContainText('First I');
  await messageBox(cass.page).fill(DRAFT);
  await cass.page.getByRole('button', { name: /^Stop/ }).click();
  await expect(transcript(cass.page)).toContainText(/First I will[^]*Stopped/);
  await expectDraftToSend(cass, cass.model);
  expect(readdirSync(cass.root)).toEqual([]);
});

test('a full disk keeps the draft, and says so once', async ({ serve, prepare }) => {
  const stage = await serve({ confined: true });
  const browser = await prepare();
  const page = await browser.browse(stage.cass.url);
  await browser.send('Hello');
  await expect(transcript(page)).toContainText('Done.');
  stage.disks.fill(stage.home);
  await messageBox(page).pressSequentially(DRAFT, { delay: 100 });
  await expect(page.getByRole('listitem').filter({ hasText: /space/ })).toHaveCount(1);
  stage.disks.free(stage.home);
  await expectDraftToSend(browser, stage.cass.model);
});

test('a project that is away during a restart is named, and its draft returns with it', async ({
  launch,
}) => {
  const cass = await launch();
  await cass.send('Hello');
  await expect(transcript(cass.page)).toContainText('Done.');
  renameSync(cass.root, `${cass.root}-moved`);
  await messageBox(cass.page).fill(DRAFT);
  await expect.poll(() => savedDrafts(cass.home)).toContain(DRAFT);
  const page = await cass.restart({ args: [] });
  await expect(page.getByRole('button', { name: /Open/ }).first()).toBeVisible();

  renameSync(`${cass.root}-moved`, cass.root);
  await cass.restart();
  await expectDraftToSend(cass, cass.model);
});

test('a rewrite of 20,000 lines is compared in a worker, and again after a restart', async ({ launch }) => {
  const lines = (word) =>
    Array.from({ length: 20_000 }, (_, index) => `const ${word}${index} = 1;\n`).join('');
  const cass = await launch({ files: { 'a.ts': lines('before') } });
  cass.model.reply({ calls: [write('a.ts', lines('after'))] });
  await cass.send('Rewrite it');
  const expectCompared = async () => {
    await expect(bar(reviewIn(cass), 'Change 1 of 1')).toBeVisible();
    expect(cass.page.workers().map((worker) => worker.url())).toContainEqual(
      expect.stringContaining('editor.worker'),
    );
    expect(await reviewIn(cass).locator('.view-line').count()).toBeLessThan(200);
  };
  await expectCompared();
  await cass.restart();
  await expectCompared();
  await button(reviewIn(cass), 'Approve').click();
  await expect(transcript(cass.page)).toContainText('Done.');
  expect(cass.read('a.ts') === lines('after')).toBe(true);
});
