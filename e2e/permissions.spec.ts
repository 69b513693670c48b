import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

const shell = (command) => ({ name: 'shell', input: { command } });
const cardIn = (page) => page.getByRole('group', { name: 'Run a command' });

test('a command is approved, rejected with a reason, and always allowed', async ({ launch }) => {
  const { page, model, send, read, root, screenshot, expectAccessible } = await launch();
  const card = cardIn(page);
  model.reply(
    { calls: [shell('touch one && ls -la | wc -l')] },
    { calls: [shell('touch two')] },
    { calls: [shell('rm -rf build \u202e# tidy')] },
    'Understood.',
  );
  await send('Make two files');

  await expect(card).toContainText('touch one && ls -la | wc -l');
  await expect(card.locator('code')).toHaveText(['touch', 'ls', 'wc']);
  expect(existsSync(join(root, 'one'))).toBe(false);
  await screenshot('approval');
  await expectAccessible();
  await card.getByRole('button', { name: 'Always allow' }).click();
  await page.getByRole('menuitem', { name: 'In this project' }).click();

  await expect(card).toContainText('Destructive');
  await expect(card).toContainText('⟨U+202E⟩');
  expect(read('two')).toBe('');
  await screenshot('approval-destructive', { dark: true, width: 760 });
  await expectAccessible();
  await card.getByRole('textbox', { name: 'Reason' }).fill('Keep the build, you need it');
  await card.getByRole('button', { name: 'Reject' }).click();
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Understood.');
  expect(model.requests.at(-1).messages.at(-1).text).toContain('Keep the build, you need it');
});

test('only a deliberate key or click answers', async ({ launch }) => {
  const { page, model, send, root } = await launch();
  const card = cardIn(page);
  const message = page.getByRole('textbox', { name: 'Message' });
  model.reply({ calls: ['a', 'b', 'c', 'd'].map((name) => shell(`touch ${name}`)) }, 'Finished.');
  await send('Make files');
  await expect(card).toContainText('touch a');
  await page.keyboard.type('yn');
  await expect(message).toHaveValue('yn');
  await message.clear();

  await page.keyboard.press('ControlOrMeta+Shift+A');
  await page.keyboard.type('yy');
  await expect(card).toContainText('touch b');
  await expect(message).toHaveValue('y');

  await page.keyboard.press('ControlOrMeta+Shift+A');
  await page.keyboard.press('Escape');
  await expect(card).toContainText('touch c');

  await card.getByRole('button', { name: 'Approve' }).click();
  await expect(card).toContainText('touch d');
  // The second half of a double click lands on the card that took the first one's place.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await card.getByRole('button', { name: 'Reject' }).click();
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Finished.');
  expect(['a', 'b', 'c', 'd'].filter((name) => existsSync(join(root, name)))).toEqual(['a', 'c']);
});

test('Shift+Tab cycles modes, and full access is confirmed once', async ({ launch }) => {
  const { page, screenshot, expectAccessible } = await launch();
  const picker = page.getByRole('button', { name: 'Access mode' });
  const cycle = () => page.getByRole('textbox', { name: 'Message' }).press('Shift+Tab');
  await expect(picker).toHaveText('Workspace-edit');
  await cycle();
  await expect(page.getByRole('dialog')).toContainText('Allow full access in this project?');
  await screenshot('full-access');
  await expectAccessible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(picker).toHaveText('Workspace-edit');
  await cycle();
  await page.getByRole('button', { name: 'Allow full access' }).click();
  for (const mode of ['Full-access', 'Read-only', 'Workspace-edit']) {
    await expect(picker).toHaveText(mode);
    await cycle();
  }
  await expect(picker).toHaveText('Full-access');
});

test('the sandbox switch lets commands run unasked', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Windows has no sandbox.');
  const { page, model, send, read, outside, screenshot, expectAccessible } = await launch();
  await page.getByRole('button', { name: 'Access mode' }).click();
  await page.getByRole('switch', { name: 'Sandbox commands' }).click();
  await expect(page.getByRole('switch', { name: 'Sandbox commands' })).toBeChecked();
  await screenshot('mode-picker');
  await expectAccessible();
  await page.keyboard.press('Escape');

  model.reply({ calls: [shell('echo in > here; echo out > ../OUT/there')] }, 'Finished.');
  await send('Write twice');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Finished.');
  expect(read('here')).toBe('in\n');
  expect(existsSync(join(outside, 'there'))).toBe(false);
});

test('rules are added, edited and removed in Settings', async ({ launch }) => {
  const { page, send, screenshot, expectAccessible } = await launch({ args: ['--allow', 'npm test'] });
  await send('/settings');
  await page.getByRole('tab', { name: 'Permissions' }).click();
  const rules = page.getByRole('region', { name: 'Rules' });
  const form = rules.getByRole('form', { name: 'New rule' });
  await form.getByRole('textbox').fill('a && b');
  await form.getByRole('button', { name: 'Add rule' }).click();
  await expect(form.getByRole('alert')).toContainText('is not a rule');
  await form.getByRole('textbox').fill('git push');
  await form.getByRole('textbox').press('Enter');

  await rules.getByRole('button', { name: 'Edit git push' }).click();
  await rules.getByRole('form', { name: 'Edit rule' }).getByLabel('Verdict').selectOption('Deny');
  await rules.getByRole('button', { name: 'Save' }).click();
  await expect(rules.getByRole('listitem')).toHaveText([/^Denygit push/, /^Allownpm testFrom --allow/]);
  await screenshot('rules');
  await expectAccessible();
  await rules.getByRole('button', { name: 'Remove git push' }).click();
  await expect(rules.getByRole('listitem')).toHaveCount(1);
});

test('a headless run obeys --allow and --sandbox', async ({ prepare }) => {
  test.skip(process.platform === 'win32', 'Windows has no sandbox.');
  const { model, cli, root } = await prepare();
  const made = () => ['a', 'b', 'c'].filter((name) => existsSync(join(root, name)));
  model.reply({ calls: [shell('echo "1" && touch a'), shell('echo 1 && mkdir b')] }, 'Done.');
  expect((await cli('run', '--workspace-edit', '--allow', 'echo', '--allow', 'touch', 'Go')).status).toBe(0);
  expect(model.requests.findLast(({ tools }) => tools.length > 0).messages.at(-1).text).toContain(
    "--allow 'mkdir'",
  );
  expect(made()).toEqual(['a']);

  model.reply({ calls: [shell('mkdir c')] }, 'Done.');
  expect((await cli('run', '--workspace-edit', '--sandbox', 'Go')).status).toBe(0);
  expect(made()).toEqual(['a', 'c']);
});
