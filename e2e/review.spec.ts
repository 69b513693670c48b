import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import {
  bar,
  button,
  edit,
  numbered,
  reading,
  reviewIn,
  toldTo,
  transcriptOf,
  write,
} from './review-helpers.ts';

const THREE = [edit('a.ts', 5, 'five'), edit('a.ts', 30, 'thirty\nand more'), edit('a.ts', 55, 'fifty-five')];

async function propose(launch, calls, files = { 'a.ts': numbered() }) {
  const cass = await launch({ files });
  cass.model.reply(reading('a.ts'), { calls });
  cass.model.otherwise('All done.');
  await cass.send('Change it');
  await expect(reviewIn(cass)).toBeVisible();
  return { page: cass.page, cass, review: reviewIn(cass) };
}

const finished = (cass) => expect(transcriptOf(cass)).toContainText('All done.');

test('hunks and files are dropped, brought back and kept, and the model is told', async ({ launch }) => {
  const { cass, review, page } = await propose(launch, [...THREE, write('new.ts', 'new\n')]);
  await button(bar(review, 'Change 2 of 3'), 'Drop').click();
  await page.keyboard.press('k');
  await button(bar(review, 'Change 1 of 2'), 'Drop').click();
  await button(review, 'Bring back').last().click();
  await review.getByRole('checkbox', { name: 'Write new.ts' }).uncheck();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();

  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByRole('tab', { name: 'Review' }).click();
  await expect(bar(review, 'Dropped change')).toHaveCount(1);
  await expect(review.getByRole('button', { name: /approve|reject/i })).toHaveCount(2);
  await cass.expectAccessible();
  expect(cass.read('a.ts')).toBe(numbered());

  await button(review, 'Approve').click();
  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered({ 30: 'thirty\nand more', 55: 'fifty-five' }));
  expect(existsSync(join(cass.root, 'new.ts'))).toBe(false);
  expect(toldTo(cass)).toContain('-five\n+line 5;');
  expect(toldTo(cass)).toContain('rejected the change to new.ts');
});

test('a review is done from the keyboard, and a hand edit keeps every other byte', async ({ launch }) => {
  const stored = (changes) => `\uFEFF${numbered({ 10: 'a lone\rreturn', ...changes }, '\r\n')}last\nmixed`;
  const { cass, review, page } = await propose(launch, THREE, { 'a.ts': stored() });
  await expect(bar(review, 'Change 1 of 3')).toBeVisible();
  await review.focus();
  for (const key of ['a', 'x', 'c']) await page.keyboard.press(key);
  await expect(review.getByRole('textbox', { name: 'Comment on line 55' })).toBeFocused();
  await page.keyboard.type('Why no digits?');
  for (const key of ['Enter', 'k', 'e']) await page.keyboard.press(key);
  await page.keyboard.type('by hand\n');
  for (const key of ['Escape', 'y']) await page.keyboard.press(key);

  await finished(cass);
  expect(cass.read('a.ts')).toBe(stored({ 5: 'by hand\r\nfive', 55: 'fifty-five' }));
  expect(toldTo(cass)).toContain('+by hand');
  expect(toldTo(cass)).toContain('a.ts:56 (fifty-five): Why no digits?');
});

test('changes at the very start and end of a file are dropped and brought back exactly', async ({
  launch,
}) => {
  const before = `${numbered()}no final break`;
  const after = numbered().replace('line 1;\n', '').replace('line 60;\n', 'sixty\n');
  const { cass, review, page } = await propose(launch, [write('a.ts', after)], { 'a.ts': before });
  await expect(bar(review, 'Change 1 of 2')).toBeVisible();
  await review.focus();
  for (const key of ['x', 'x']) await page.keyboard.press(key);
  await expect(button(review, 'Approve')).toBeDisabled();
  for (const key of ['u', 'u']) await page.keyboard.press(key);
  await expect(button(review, 'Go back to the proposal')).toBeHidden();

  await button(bar(review, 'Change 1 of 2'), 'Drop').click();
  await page.keyboard.press('y');
  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered({ 60: 'sixty' }));
});

test('Monaco loads only when there is a diff to show', async ({ launch }) => {
  const cass = await launch();
  const isLoaded = () => cass.page.evaluate(() => 'MonacoEnvironment' in globalThis);
  await cass.page.getByRole('tab', { name: 'Changes' }).click();
  await expect(cass.page.getByText('No changes yet')).toBeVisible();
  expect(await isLoaded()).toBe(false);

  cass.model.reply({ calls: [write('a.ts', 'fresh\n')] });
  await cass.send('Write it');
  await expect(reviewIn(cass)).toContainText('fresh');
  expect(await isLoaded()).toBe(true);
});

test('a hand edit that the file cannot store is refused, and stays in the editor', async ({ launch }) => {
  const files = { 'a.ts': Buffer.from(numbered({ 1: '// déjà vu, café crème' }), 'latin1') };
  const { cass, review, page } = await propose(launch, THREE.slice(0, 1), files);
  await expect(bar(review, 'Change 1 of 1')).toBeVisible();
  await review.focus();
  await page.keyboard.press('e');
  await page.keyboard.insertText('日本');
  await button(review, 'Approve').click();

  await expect(page.getByText('which has no').first()).toBeVisible();
  await expect(review).toContainText('日本five');
  await expect(button(review, 'Approve')).toBeEnabled();
  expect(cass.read('a.ts')).not.toContain('five');
});

test('a rejection writes nothing, and carries its reason and comments', async ({ launch }) => {
  const { cass, review, page } = await propose(launch, THREE);
  await expect(bar(review, 'Change 1 of 3')).toBeVisible();
  await review.locator('.modified .line-numbers').getByText('4', { exact: true }).click();
  await page.keyboard.type('Start here');
  await review.getByRole('textbox', { name: 'Reason' }).fill('Use digits');
  await button(review, 'Reject').click();

  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered());
  expect(toldTo(cass)).toContain('Use digits');
  expect(toldTo(cass)).toContain('a.ts:4 (line 4;): Start here');
});

test('a file that changes during review is merged, and a conflict must be resolved', async ({ launch }) => {
  const { cass, review } = await propose(launch, THREE.slice(0, 1));
  cass.write('a.ts', numbered({ 5: 'mine', 40: 'also mine' }));
  await button(review, 'Approve').click();
  await expect(review).toContainText('changed on disk');
  await expect(button(review, 'Approve')).toBeDisabled();

  await button(review, 'Keep both').click();
  await button(review, 'Approve').click();
  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'mine\nfive', 40: 'also mine' }));
});

test('a pending review survives a restart, with the choices made so far', async ({ launch }) => {
  const { cass, review } = await propose(launch, THREE.slice(0, 2));
  await button(bar(review, 'Change 2 of 2'), 'Drop').click();
  await cass.restart();
  await expect(reviewIn(cass)).toContainText('five');
  expect(cass.read('a.ts')).toBe(numbered());

  await button(reviewIn(cass), 'Approve').click();
  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five' }));
});

test('the keyboard reaches a review, where finishing a comment approves nothing', async ({ launch }) => {
  const { cass, review, page } = await propose(launch, THREE.slice(0, 1));
  await expect(bar(review, 'Change 1 of 1')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+A');
  await expect(review).toBeFocused();
  await page.keyboard.press('c');
  await expect(review.getByRole('textbox', { name: 'Comment on line 5' })).toBeFocused();
  await page.keyboard.type('Why five?');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(review).toBeFocused();

  await page.keyboard.press('n');
  await finished(cass);
  expect(cass.read('a.ts')).toBe(numbered());
  expect(toldTo(cass)).toContain('Why five?');
});

test('text that replaces a binary file is shown, and a diff stays accessible as its layout changes', async ({
  launch,
}) => {
  const files = { 'a.ts': numbered(), 'logo.bin': '\0\u0001' };
  const { cass, review, page } = await propose(launch, [THREE[0], write('logo.bin', 'plain words')], files);
  await expect(bar(review, 'Change 1 of 1')).toBeVisible();
  await button(page, 'Fill the window').click();
  await expect(review.locator('.monaco-diff-editor.side-by-side')).toBeVisible();
  await cass.expectAccessible();

  await review.getByRole('button', { name: 'logo.bin' }).click();
  await expect(review).toContainText('replaces a file that is not text');
  await expect(review.locator('.view-lines')).toContainText('plain words');
});

test('100 files can be gone through, and only the one in view has an editor', async ({ launch }) => {
  const paths = Array.from({ length: 100 }, (_, index) => `file-${index}.ts`);
  const { cass, review, page } = await propose(
    launch,
    paths.map((path) => write(path, `// ${path}\n`)),
  );
  await button(review, 'Untick all').click();
  await expect(button(review, 'Approve')).toBeDisabled();
  await review.focus();
  for (const key of ['[', '[', 'Shift+A']) await page.keyboard.press(key);
  await expect(review.locator('.view-lines')).toContainText('file-99.ts');
  await expect(page.locator('.monaco-editor')).toHaveCount(1);

  await button(review, 'Approve').click();
  await finished(cass);
  expect(paths.filter((path) => existsSync(join(cass.root, path)))).toEqual(['file-98.ts']);
});

test('a rewrite of 20,000 lines draws only the lines in view', async ({ launch }) => {
  const lines = (word) =>
    Array.from({ length: 20_000 }, (_, index) => `const ${word}${index} = ${index};\n`).join('');
  const { cass, review } = await propose(launch, [write('a.ts', lines('after'))], {
    'a.ts': lines('before'),
  });
  await expect(bar(review, 'Change 1 of 1')).toBeVisible();
  expect(await review.locator('.view-line').count()).toBeLessThan(200);

  await button(review, 'Approve').click();
  await finished(cass);
  expect(cass.read('a.ts')).toBe(lines('after'));
});

test('Esc leaves a waiting review and its edits alone, and Stop still ends the run', async ({ launch }) => {
  const { cass, review, page } = await propose(launch, THREE.slice(0, 1));
  await expect(bar(review, 'Change 1 of 1')).toBeVisible();
  await review.press('e');
  await page.keyboard.type('by hand\n');
  for (let press = 0; press < 4; press++) await page.keyboard.press('Escape');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();

  cass.model.reply({ calls: [edit('a.ts', 30, 'thirty')] });
  await button(review, 'Approve').click();
  await expect(review).toContainText('thirty');
  await button(page, 'Stop').click();
  await expect(review).toBeHidden();
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'by hand\nfive' }));
});
