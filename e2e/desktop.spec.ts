import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { doMainJob, SAMPLE_PROJECT, transcriptOf } from './main-job.ts';

const SLEEP = {
  calls: [{ name: 'shell', input: { command: 'echo $$ > pid; exec sleep 100', timeout: 100 } }],
};

const composerOf = (page) => page.getByRole('textbox', { name: 'Message' });
const titlesOf = (app) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.getTitle())
      .sort(),
  );

function clickMenu(app, ...labels) {
  return app.evaluate(({ Menu }, path) => {
    let item = { submenu: Menu.getApplicationMenu() };
    for (const name of path) item = item.submenu.items.find(({ label }) => label.replace('&', '') === name);
    item.click();
  }, labels);
}

/** A zombie has ended too: not every container reaps orphans. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

test('the main job: ask for a fix, approve the diff, approve the tests, see them pass', async ({
  launch,
}) => {
  const cass = await launch({ files: SAMPLE_PROJECT, git: true });
  await doMainJob(cass);
  expect(cass.model.requests.at(-1).messages.at(-1).text).toMatch(/pass 2/);
});

test('after a quit, the folder, the chat and the window come back', async ({ launch }) => {
  const cass = await launch();
  cass.model.reply('Noted: walrus.');
  await cass.send('Remember a word');
  await expect(transcriptOf(cass.page)).toContainText('Noted: walrus.');
  await cass.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 700));

  const page = await cass.restart({ args: [] });
  await expect(transcriptOf(page)).toContainText('Noted: walrus.');
  expect(await cass.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize())).toEqual([
    1000, 700,
  ]);
  cass.model.reply(({ messages }) => `You sent ${messages.length} messages.`);
  await cass.send('Go on');
  await expect(transcriptOf(page)).toContainText('You sent 3 messages.');
});

test('after kill -9 in mid-command, the command is gone and the chat goes on', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Needs a POSIX shell.');
  const cass = await launch({ files: { pid: '' }, args: ['--full-access'] });
  cass.model.reply(SLEEP, 'Carrying on.');
  await cass.send('Wait a while');
  await expect.poll(() => cass.read('pid')).not.toBe('');

  const page = await cass.restart({ kill: true });
  await expect.poll(() => isRunning(Number(cass.read('pid')))).toBe(false);
  await expect(transcriptOf(page)).toContainText('Wait a while');
  await cass.send('Go on');
  await expect(transcriptOf(page)).toContainText('Carrying on.');
  expect(cass.model.requests.at(-1).messages.find(({ role }) => role === 'tool').text).toMatch(
    /interrupted/i,
  );
});

test('a signal quits cleanly, and ends running commands first', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Windows has no signals.');
  const { app, model, send, read } = await launch({ files: { pid: '' }, args: ['--full-access'] });
  model.reply(SLEEP);
  await send('Wait a while');
  await expect.poll(() => read('pid')).not.toBe('');
  const child = app.process();
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(isRunning(Number(read('pid')))).toBe(false);
});

test('--resume opens a chat that `cass run` made', async ({ prepare }) => {
  const { cli, model, open } = await prepare();
  model.reply('Made headless.');
  const { id } = JSON.parse((await cli('run', '--json', 'Hello')).stdout.split('\n')[0]);
  await expect(transcriptOf(await open(['--resume', id]))).toContainText('Made headless.');
});

test('a second `cass DIR` opens in the running app, unless its options differ', async ({ launch }) => {
  const { app, page, cli, outside, root } = await launch();
  await expect(composerOf(page)).toBeVisible();
  expect((await cli(outside)).status).toBe(0);
  expect((await cli(root)).status).toBe(0);
  await expect.poll(() => titlesOf(app)).toEqual(['OUT – Cass', 'project – Cass']);

  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async ({ message }) => (globalThis.shown = message);
  });
  await cli('--read-only', outside);
  await expect.poll(() => app.evaluate(() => globalThis.shown)).toMatch(/other options/);
});

test('a second `cass DIR` does not inherit --trust', async ({ prepare }) => {
  const cass = await prepare({ configured: false });
  await cass.open(['--trust', cass.root]);
  await cass.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async ({ message }) => (globalThis.shown = message);
  });
  await cass.cli(cass.outside);
  await expect.poll(() => cass.app.evaluate(() => globalThis.shown)).toMatch(/other options/);
  expect(cass.app.windows()).toHaveLength(1);
});

test('the menu opens a folder, lists it as recent, and reaches the page', async ({ launch }) => {
  const { app, page, root, outside } = await launch();
  await expect(composerOf(page)).toBeVisible();
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ filePaths: [folder] });
  }, outside);
  await clickMenu(app, 'File', 'Open Folder…');
  await expect.poll(() => titlesOf(app)).toEqual(['OUT – Cass']);
  await clickMenu(app, 'File', 'Open Recent', root);
  await expect.poll(() => titlesOf(app)).toEqual(['project – Cass']);
  await clickMenu(app, 'View', 'Timeline');
  await expect(page.getByRole('tab', { name: 'Timeline' })).toHaveAttribute('aria-selected', 'true');
});

test('the page has no Node, reaches no server, and cannot be led away', async ({ launch }) => {
  const hits = [];
  const server = createServer((request, response) => response.end(String(hits.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const { app, page } = await launch();
  await expect(composerOf(page)).toBeVisible();
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (link) => globalThis.opened.push(link);
  });

  const seen = await page.evaluate(async (address) => {
    const fails = (promise) =>
      promise.then(
        () => false,
        () => true,
      );
    const image = Object.assign(new Image(), { src: address });
    return {
      node: [typeof require, typeof process],
      blocked: [await fails(fetch(address, { mode: 'no-cors' })), await fails(image.decode())],
      outsideAssets: (await fetch('/assets/..%2f..%2f..%2fpackage.json')).status,
      notifications: await Notification.requestPermission(),
    };
  }, url);
  expect(seen).toEqual({
    node: ['undefined', 'undefined'],
    blocked: [true, true],
    outsideAssets: 404,
    notifications: 'denied',
  });

  await page.evaluate((address) => {
    window.open('unknown-scheme:x');
    window.open(`${address}a`);
    location.assign(`${address}b`);
  }, url);
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${url}a`, `${url}b`]);
  expect([page.url(), app.windows().length, hits]).toEqual(['app://cass/', 1, []]);
  server.close();
});

test('a crashed page reloads, and the run under it goes on', async ({ launch }) => {
  const { app, page, model, send, home } = await launch();
  let release;
  model.reply({ text: 'Still here.', hold: new Promise((resolve) => (release = resolve)) });
  await send('Hello');
  await expect(transcriptOf(page)).toContainText('Still');

  // Playwright gives up on a page that crashed, so the new one is read through main.
  await app.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    const loaded = new Promise((resolve) => contents.once('did-finish-load', () => resolve()));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    return loaded;
  });
  release();
  const text = () =>
    app.evaluate(({ webContents }) =>
      webContents.getAllWebContents()[0].executeJavaScript('document.body.innerText'),
    );
  await expect.poll(text).toContain('Still here.');
  expect(readFileSync(join(home, 'logs/cass.log'), 'utf8')).toMatch(/Started Cass \d[^]*process ended/);
});

test('the theme preference applies at once, and the log hides keys', async ({ launch }) => {
  const key = 'sk-test-0123456789abcdefghij';
  const { app, page, home } = await launch({ settings: { theme: 'dark' }, env: { OPENAI_API_KEY: key } });
  const theme = () => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource);
  expect(await theme()).toBe('dark');
  await expect(composerOf(page)).toBeVisible();
  await page.evaluate(() => window.cass.request('settings.set', { patch: { theme: 'light' } }));
  expect(await theme()).toBe('light');

  await app.evaluate((_electron, secret) => void Promise.reject(new Error(`Refused ${secret}`)), key);
  const log = () => readFileSync(join(home, 'logs/cass.log'), 'utf8');
  await expect.poll(log).toContain('Refused');
  expect(log()).not.toContain(key);
});

test('a notification shows only when no window has focus, and can be switched off', async ({ launch }) => {
  const { app, page, model, send } = await launch();
  await app.evaluate(({ Notification }) => {
    globalThis.shown = 0;
    Notification.prototype.show = () => globalThis.shown++;
  });
  const shownAfterTurn = async (answer, focused) => {
    await app.evaluate(({ BrowserWindow }, hasFocus) => {
      BrowserWindow.getFocusedWindow = () => (hasFocus ? BrowserWindow.getAllWindows()[0] : null);
    }, focused);
    model.reply(answer);
    await send('Hello');
    await expect(transcriptOf(page)).toContainText(answer);
    await expect(page.getByRole('button', { name: /^Stop/ })).toBeHidden();
    return app.evaluate(() => globalThis.shown);
  };
  expect(await shownAfterTurn('First.', true)).toBe(0);
  expect(await shownAfterTurn('Second.', false)).toBe(1);
  await page.evaluate(() => window.cass.request('settings.set', { patch: { notifications: false } }));
  expect(await shownAfterTurn('Third.', false)).toBe(1);
});

test("a project's .asar file is a plain file", async ({ launch }) => {
  const { page, model, send } = await launch({ files: { 'app.asar': 'just text\n' } });
  model.reply(
    { calls: [{ name: 'read_file', input: { path: 'app.asar' } }] },
    ({ messages }) => messages.at(-1).text,
  );
  await send('Read it');
  await expect(transcriptOf(page)).toContainText('just text');
});

test('a file opens in the editor, whatever its name holds', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Needs a POSIX shell.');
  const name = "it's $HOME {line}.txt";
  const { page, read, root } = await launch({
    files: { [name]: '' },
    settings: { editorCommand: 'echo "{path}":{line} > "$CASS_HOME/../project/opened"' },
  });
  await expect(composerOf(page)).toBeVisible();
  const open = (path) =>
    page.evaluate((input) => window.cass.request('host.openFile', input).then(JSON.parse), { path, line: 7 });
  expect(await open(name)).toMatchObject({ ok: true });
  expect(read('opened')).toBe(`${join(root, name)}:7\n`);
  expect(await open('gone')).toEqual({ ok: false, message: expect.stringMatching(/does not exist/) });
});

test('the demo needs no key, says that it is scripted, and cleans up', async ({ prepare }) => {
  const cass = await prepare({ configured: false });
  const page = await cass.open(['--demo']);
  await expect(page.getByText(/scripted/i).first()).toBeVisible();
  const { project } = (await page.evaluate(() => window.cass.request('host.startup', {}).then(JSON.parse)))
    .value;
  await doMainJob({ page, read: (path) => cass.read(join(project, path)) });
  await cass.app.close();
  expect(existsSync(project)).toBe(false);
});

test('scheduled tasks run while no folder is open', async ({ prepare }) => {
  const cass = await prepare({ openProject: false, args: ['--full-access'] });
  expect(await cass.cli('run', '/schedule in 1s shell touch m')).toMatchObject({ status: 0 });
  await cass.open();
  await expect.poll(() => existsSync(join(cass.root, 'm'))).toBe(true);
});
