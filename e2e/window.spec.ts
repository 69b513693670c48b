import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { gate, messageBox, transcript } from './window-helpers.ts';

test('the welcome screen opens a folder by dialog, by drop and from the recent list', async ({ launch }) => {
  const cass = await launch({ openProject: false });
  const { page } = cass;
  await expect(page.getByRole('heading', { name: 'Welcome to Cass' })).toBeVisible();
  await cass.expectAccessible();

  await cass.app.evaluate(({ Menu }) => {
    const file = Menu.getApplicationMenu().items.find(({ label }) => label === '&File');
    file.submenu.items.find(({ label }) => label === 'Settings…').click();
  });
  await expect(page.getByText('Open a folder first.')).toBeVisible();

  await cass.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, cass.root);
  await page.getByRole('button', { name: 'Open folder' }).click();
  await expect(messageBox(page)).toBeFocused();

  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [cass.outside], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  const projectMenu = page.getByRole('button', { name: /^Project:/ });
  await expect(projectMenu).toHaveAttribute('title', cass.outside);

  await projectMenu.click();
  await page.getByRole('menuitem').filter({ hasText: cass.root }).click();
  await expect(projectMenu).toHaveAttribute('title', cass.root);
});

test('chats are listed, searched, renamed, exported and deleted', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  const chats = page.getByRole('navigation', { name: 'Chats' });
  const { hold, release } = gate();
  model.reply({ text: 'The walrus did it.', hold }, 'Nothing to see.');

  await cass.send('Who ate the oysters?');
  await expect(chats.getByRole('status', { name: 'Working' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+n');
  await expect(page.getByRole('heading', { name: 'What shall we work on?' })).toBeVisible();
  await cass.send('Second question');
  await expect(transcript(page)).toContainText('Nothing to see.');

  release();
  await expect(chats.getByRole('img', { name: 'Unread' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Open', exact: true })).toBeVisible();
  await cass.expectAccessible();

  await page.keyboard.press('ControlOrMeta+Shift+f');
  await page.keyboard.type('WALRUS');
  await expect(chats.getByRole('button', { name: /Second question/ })).toBeHidden();
  await chats.getByRole('button', { name: /oysters.*walrus/ }).click();
  await expect(page.getByRole('search')).toContainText('1 of 1');
  await chats.getByRole('searchbox').press('Escape');

  const choose = async (name) => {
    await page.getByRole('button', { name: 'Chat actions' }).click();
    await page.getByRole('menuitem', { name }).click();
  };
  await choose('Rename');
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
  await page.keyboard.type('Oysters');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Oysters');

  const saved = join(cass.outside, 'export.md');
  const watching = await cass.app.evaluateHandle(
    ({ session }, path) => ({
      done: new Promise((resolve) => {
        session.defaultSession.once('will-download', (_event, item) => {
          item.setSavePath(path);
          item.once('done', (_done, state) => resolve(state));
        });
      }),
    }),
    saved,
  );
  await choose('Export as Markdown');
  expect(await watching.evaluate(({ done }) => done)).toBe('completed');
  expect(readFileSync(saved, 'utf8')).toContain('The walrus did it.');

  await choose('Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('New chat');
  await expect(chats.locator('[data-chat]')).toHaveText([/Second question/]);
});

test('the palette, the sheet of shortcuts and F6 need no mouse', async ({ launch }) => {
  const cass = await launch();
  const { page } = cass;
  const { keyboard } = page;
  const runFromPalette = async (words, option) => {
    await keyboard.press('ControlOrMeta+k');
    await keyboard.type(words);
    await expect(page.getByRole('option', { selected: true })).toContainText(option);
    await keyboard.press('Enter');
  };
  await cass.send('About badgers');
  await expect(transcript(page)).toContainText('Done.');

  await runFromPalette('new chat', 'New chat');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('New chat');
  await runFromPalette('badg', 'About badgers');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('About badgers');
  await expect(messageBox(page)).toBeFocused();
  await runFromPalette('/status', '/status');
  await expect(transcript(page)).toContainText('/status');
  await runFromPalette('show todos', 'Show Todos');
  await expect(page.getByRole('tabpanel', { name: 'Todos' })).toBeFocused();
  await keyboard.press('Escape');

  await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
  for (const shortcut of ['ControlOrMeta+k', 'ControlOrMeta+/']) {
    await keyboard.press(shortcut);
    await expect(page.getByRole('dialog')).toHaveCSS('animation-name', 'none');
    await cass.expectAccessible();
    await keyboard.press('Escape');
    await expect(messageBox(page)).toBeFocused();
  }

  await keyboard.press('Shift+F6');
  await expect(transcript(page)).toBeFocused();
  for (let presses = 0; presses < 4; presses++) await keyboard.press('F6');
  await expect(page.getByRole('tab', { name: 'Todos' })).toBeFocused();
  await keyboard.press('ArrowRight');
  await expect(page.getByRole('tabpanel', { name: 'Timeline' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(messageBox(page)).toBeFocused();
});

test('a review opens without taking focus, can fill the window, and gives way afterwards', async ({
  launch,
}) => {
  const cass = await launch();
  const { page, model } = cass;
  const { hold, release } = gate();
  model.reply({
    text: 'Writing.',
    hold,
    calls: [{ name: 'write_file', input: { path: 'a.txt', content: 'a\n' } }],
  });
  await page.getByRole('tab', { name: 'Todos' }).click();
  await cass.send('Write a file');
  await page.keyboard.type('any');
  release();

  const review = page.getByRole('region', { name: 'Review' });
  await expect(review.locator('.view-line').first()).toBeAttached();
  await page.keyboard.type(' news');
  await expect(messageBox(page)).toHaveValue('any news');

  await page.getByRole('button', { name: 'Fill the window' }).click();
  await expect(messageBox(page)).toBeHidden();
  await review.getByRole('button', { name: 'Approve' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Todos' })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Review' })).toBeHidden();
  await expect(messageBox(page)).toBeFocused();
});

test('the last chat, the pane and its width come back, and a narrow window still fits', async ({
  launch,
}) => {
  const cass = await launch();
  await cass.send('Remember me');
  await expect(transcript(cass.page)).toContainText('Done.');
  await cass.page.getByRole('tab', { name: 'Changes' }).click();
  const resizer = cass.page.getByRole('separator', { name: 'Pane width' });
  const width = Number(await resizer.getAttribute('aria-valuenow'));
  await resizer.press('ArrowLeft');
  await expect(resizer).toHaveAttribute('aria-valuenow', String(width + 24));

  const page = await cass.restart();
  await expect(transcript(page)).toContainText('Remember me');
  await expect(page.getByRole('tabpanel', { name: 'Changes' })).toBeVisible();
  await expect(page.getByRole('separator', { name: 'Pane width' })).toHaveAttribute(
    'aria-valuenow',
    String(width + 24),
  );

  await page.setViewportSize({ width: 700, height: 600 });
  const chats = page.getByRole('navigation', { name: 'Chats' });
  await expect(chats).toBeHidden();
  for (const name of ['Send', 'Close pane']) {
    await expect(page.getByRole('button', { name, exact: true })).toBeInViewport({ ratio: 1 });
  }
  await page.getByRole('button', { name: 'Show chats' }).click();
  await chats.getByRole('button', { name: /Remember me/ }).click();
  await expect(chats).toBeHidden();
});

test('in a browser, a folder is opened by typing its path', async ({ prepare }) => {
  const cass = await prepare();
  const { output } = cass.start('serve');
  await expect.poll(() => output.stdout).toContain('http://');
  const page = await cass.browse(/http:\S+/.exec(output.stdout)[0]);
  await expect(messageBox(page)).toBeFocused();

  await page.keyboard.press('ControlOrMeta+Shift+o');
  const path = page.getByRole('textbox', { name: 'Folder path' });
  await path.fill(join(cass.outside, 'missing'));
  await path.press('Enter');
  await expect(page.getByRole('alert')).toContainText('does not exist');
  await cass.expectAccessible();
  await path.fill(cass.outside);
  await path.press('Enter');
  await expect(page.getByRole('button', { name: /^Project:/ })).toHaveAttribute('title', cass.outside);
  await expect(messageBox(page)).toBeFocused();
});
