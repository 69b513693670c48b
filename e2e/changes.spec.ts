import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { bar, button, edit, numbered, reading, toldTo, transcriptOf, write } from './review-helpers.ts';

const CHANGED = { 5: 'five', 30: 'thirty' };

async function changed(launch, options) {
  const cass = await launch({
    files: { 'a.ts': numbered() },
    settings: { applyEditsAtOnce: true },
    ...options,
  });
  const calls = [edit('a.ts', 5, 'five'), edit('a.ts', 30, 'thirty'), write('new.ts', 'new\n')];
  cass.model.reply(reading('a.ts'), { calls }, 'All done.');
  await cass.send('Change it');
  await expect(transcriptOf(cass)).toContainText('All done.');
  const { page } = cass;
  await page.getByRole('tab', { name: 'Changes' }).click();
  return {
    cass,
    page,
    pane: page.getByRole('region', { name: 'Changed files' }),
    dialog: page.getByRole('dialog'),
  };
}

test('a hunk and a file are reverted, and a comment reaches the model', async ({ launch }) => {
  const { cass, page, pane } = await changed(launch);
  await expect(pane).toContainText('2 files');
  await button(bar(pane, 'Change 2 of 2'), 'Revert').click();
  await expect(bar(pane, 'Change 1 of 1')).toBeVisible();
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five' }));

  await button(pane, 'Comment').click();
  await page.keyboard.type('Use a digit');
  await cass.expectAccessible();
  await pane.getByRole('button', { name: 'new.ts' }).click();
  await button(pane, 'Revert file').click();
  await expect.poll(() => existsSync(join(cass.root, 'new.ts'))).toBe(false);

  cass.model.reply('Noted.');
  await button(pane, 'Send 1 comment').click();
  await expect(transcriptOf(cass)).toContainText('Noted.');
  expect(toldTo(cass)).toContain('a.ts:5\n> five\nUse a digit');
});

test('a comment that was not sent is there after a restart', async ({ launch }) => {
  const { cass, page, pane } = await changed(launch);
  await button(bar(pane, 'Change 1 of 2'), 'Comment').click();
  await expect(pane.getByRole('textbox', { name: 'Comment on line 5' })).toBeFocused();
  await page.keyboard.type('Use a digit');
  const again = await cass.restart();
  await expect(again.getByRole('textbox', { name: 'Comment on line 5' })).toHaveValue('Use a digit');
});

test('after a revert from the keyboard, the next change is the current one', async ({ launch }) => {
  const { cass, page, pane } = await changed(launch);
  cass.model.reply({ calls: [edit('a.ts', 55, 'fifty-five')] }, 'One more.');
  await cass.send('And another');
  await expect(transcriptOf(cass)).toContainText('One more.');
  await expect(bar(pane, 'Change 3 of 3')).toBeAttached();
  await expect(button(pane, 'Revert file')).toBeVisible();
  await pane.focus();
  for (const key of ['j', 'x']) await page.keyboard.press(key);

  await expect(bar(pane, 'Change 2 of 2')).toHaveAttribute('aria-current', 'true');
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five', 55: 'fifty-five' }));
});

test('undo shows a preview, merges around later edits, skips unticked files, and can be undone', async ({
  launch,
}) => {
  const { cass, pane, dialog } = await changed(launch);
  cass.write('a.ts', numbered({ ...CHANGED, 50: 'mine' }));
  await button(pane, 'Undo').click();
  await expect(dialog).toContainText('Those edits stay');
  await dialog.getByRole('checkbox', { name: 'Include new.ts' }).uncheck();
  await cass.expectAccessible();
  expect(cass.read('a.ts')).toContain('five');

  await button(dialog, 'Undo').click();
  await expect(dialog).toBeHidden();
  expect(cass.read('a.ts')).toBe(numbered({ 50: 'mine' }));
  expect(cass.read('new.ts')).toBe('new\n');

  await button(pane, 'Redo').click();
  await button(dialog, 'Redo').click();
  await expect(dialog).toBeHidden();
  expect(cass.read('a.ts')).toBe(numbered({ ...CHANGED, 50: 'mine' }));
});

test('a conflict writes nothing until it is resolved', async ({ launch }) => {
  const { cass, dialog } = await changed(launch);
  cass.write('a.ts', numbered({ 5: 'my five', 30: 'my thirty' }));
  await cass.send('/undo');
  await button(bar(dialog, 'Conflict 1 of 2'), 'Keep current').click();
  await expect(button(dialog, 'Undo')).toBeDisabled();
  await button(bar(dialog, 'Conflict 1 of 1'), 'Take incoming').click();
  expect(cass.read('a.ts')).toContain('my thirty');

  await button(dialog, 'Undo').click();
  await expect(dialog).toBeHidden();
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'my five' }));
  expect(existsSync(join(cass.root, 'new.ts'))).toBe(false);
});

test('chosen files are committed with the suggested message', async ({ launch }) => {
  const { cass, pane, dialog } = await changed(launch, { git: true });
  const git = (...args) => execFileSync('git', args, { cwd: cass.root, encoding: 'utf8' });
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  cass.model.reply('Spell out two numbers');
  await button(pane, 'Commit…').click();
  await expect(dialog.getByRole('textbox')).toHaveValue('Spell out two numbers');
  await dialog.getByRole('checkbox', { name: 'new.ts' }).uncheck();
  await button(dialog, 'Commit 1 file').click();

  await expect(dialog).toBeHidden();
  expect(git('show', '--name-only', '--format=%s')).toBe('Spell out two numbers\n\na.ts\n');
});

test("a command's deleted and binary files are listed and come back", async ({ launch }) => {
  const files = { 'gone.txt': 'kept safe\n', 'logo.bin': '\0\u0001\u0002' };
  const cass = await launch({ files, args: ['--full-access'], settings: { confirmDestructive: false } });
  const script = "fs.unlinkSync('gone.txt'); fs.writeFileSync('logo.bin', Buffer.alloc(9))";
  cass.model.reply({ calls: [{ name: 'shell', input: { command: `node -e "${script}"` } }] }, 'All done.');
  await cass.send('Tidy up');
  await expect(transcriptOf(cass)).toContainText('All done.');
  await cass.page.getByRole('tab', { name: 'Changes' }).click();
  const pane = cass.page.getByRole('region', { name: 'Changed files' });
  await expect(pane).toContainText('kept safe');
  await pane.getByRole('button', { name: 'logo.bin' }).click();
  await expect(pane).toContainText('not a text file');

  await button(pane, 'Undo').click();
  await button(cass.page.getByRole('dialog'), 'Undo').click();
  await expect(pane).toContainText('No changes');
  expect({ 'gone.txt': cass.read('gone.txt'), 'logo.bin': cass.read('logo.bin') }).toEqual(files);
});
