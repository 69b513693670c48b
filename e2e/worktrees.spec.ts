import { runGit } from '#testing/scratch.ts';
import { expect, test } from './fixtures.ts';
import { button, edit, numbered, reading, transcriptOf, write } from './review-helpers.ts';

test('two worktree chats run at once, and both are merged', async ({ launch }) => {
  const cass = await launch({
    git: true,
    files: { 'a.ts': numbered() },
    settings: { applyEditsAtOnce: true },
  });
  const { page } = cass;
  const bar = page.getByRole('region', { name: 'Worktree' });
  const dialog = page.getByRole('dialog');
  const tasks = {
    'Name line five': [edit('a.ts', 5, 'five'), write('five.ts', '5\n')],
    'Name line fifty': [edit('a.ts', 50, 'fifty')],
  };

  // Neither chat gets its first answer until both have asked.
  let started = 0;
  let release;
  const bothRunning = new Promise((resolve) => (release = resolve));
  cass.model.otherwise(async ({ messages }) => {
    const task = Object.keys(tasks).find((title) => messages.some(({ text }) => text.includes(title)));
    const step = messages.filter(({ role }) => role === 'assistant').length;
    if (step === 0 && ++started === 2) release();
    await bothRunning;
    return [reading('a.ts'), { calls: tasks[task] }, 'Finished.'][step];
  });

  await expect(button(page, 'Work in a worktree')).toBeVisible();
  await cass.screenshot('worktree-offer');
  for (const title of Object.keys(tasks)) {
    await page.keyboard.press('ControlOrMeta+n');
    await button(page, 'Work in a worktree').click();
    await expect(bar).toContainText('Nothing to merge');
    await cass.send(title);
    await expect(transcriptOf(cass)).toContainText(title);
  }

  await expect(transcriptOf(cass)).toContainText('Finished.');
  await expect(bar).toContainText('1 file to merge');
  expect(cass.read('a.ts')).toBe(numbered());
  await cass.expectAccessible();
  await cass.screenshot('worktree-bar');
  await button(bar, 'Remove').click();
  await expect(dialog).toContainText('without merging');
  await cass.screenshot('worktree-remove', { dark: true, width: 640 });
  await button(dialog, 'Cancel').click();
  await cass.screenshot('worktree-bar-narrow', { dark: true, width: 480 });
  await page.setViewportSize({ width: 1360, height: 860 });
  await button(bar, 'Merge').click();
  await button(dialog, 'Merge').click();
  await expect(bar).toContainText('Nothing to merge');

  await page.getByRole('button', { name: /^Name line five/ }).click();
  await expect(bar).toContainText('2 files to merge');
  await button(bar, 'Merge').click();
  await expect(dialog).toContainText('merged');
  await expect(dialog.locator('.monaco-editor').first()).toBeAttached();
  await cass.screenshot('worktree-merge');
  await button(dialog, 'Merge').click();
  await expect(bar).toContainText('Nothing to merge');
  expect([cass.read('a.ts'), cass.read('five.ts')]).toEqual([numbered({ 5: 'five', 50: 'fifty' }), '5\n']);

  await button(bar, 'Remove').click();
  await button(dialog, 'Remove worktree').click();
  await expect(button(page, 'Work in a worktree')).toBeVisible();
  expect(runGit(cass.root, 'worktree', 'list').trim().split('\n')).toHaveLength(2);
  await page.getByRole('button', { name: /^Name line five/ }).click();
  await expect(page.getByText('worktree was removed')).toBeVisible();
});
