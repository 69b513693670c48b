import { expect, test } from './fixtures.ts';
import { button, edit, numbered, reading, toldTo, transcriptOf } from './review-helpers.ts';

async function twoTurns(launch) {
  const cass = await launch({ files: { 'a.ts': numbered() }, settings: { applyEditsAtOnce: true } });
  const turn = async (text, ...replies) => {
    cass.model.reply(...replies);
    await cass.send(text);
    await expect(transcriptOf(cass)).toContainText(replies.at(-1));
  };
  await turn('First wish', reading('a.ts'), { calls: [edit('a.ts', 5, 'five')] }, 'First answer');
  await turn('Second wish', { calls: [edit('a.ts', 30, 'thirty')] }, 'Second answer');
  const { page } = cass;
  const point = (name) => page.getByRole('treeitem', { name });
  return { cass, page, turn, point, transcript: transcriptOf(cass), dialog: page.getByRole('dialog') };
}

test('a branch with files is made, compared with the original, and switched back', async ({ launch }) => {
  const { cass, page, turn, point, transcript, dialog } = await twoTurns(launch);
  await cass.send('/branch');
  await expect(point('Checkpoint')).toHaveText([/1 file/, /1 file/]);
  await point('First answer').click();
  await button(page, 'Branch with files…').click();
  await button(dialog, 'Restore').click();
  await expect(transcript).not.toContainText('Second wish');
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five' }));

  await turn('Other wish', reading('a.ts'), { calls: [edit('a.ts', 50, 'fifty')] }, 'Other answer');
  expect(toldTo(cass)).not.toContain('Second wish');
  await point('Branch: Second wish').click();
  await cass.expectAccessible();
  await button(page, 'Compare files').click();
  await expect(page.getByRole('region', { name: 'Changed files' })).toContainText(/thirty/);

  await page.getByRole('tab', { name: 'Timeline' }).click();
  await point('Branch: Second wish').click();
  await button(page, 'Switch with files…').click();
  await button(dialog, 'Restore').click();
  await expect(transcript).toContainText('Second answer');
  await expect(point('Branch: Other wish')).toBeVisible();
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five', 30: 'thirty' }));
});

test('undoing a restore brings back the files and the messages', async ({ launch }) => {
  const { cass, page, point, transcript, dialog } = await twoTurns(launch);
  await cass.send('/branch');
  await point('First wish').click();
  await page.keyboard.press('f');
  await button(dialog, 'Restore').click();
  await expect(transcript).not.toContainText('First answer');
  expect(cass.read('a.ts')).toBe(numbered());

  await cass.send('/redo');
  await button(dialog, 'Redo').click();
  await expect(transcript).toContainText('Second answer');
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five', 30: 'thirty' }));
});

test('the keyboard branches from a tool result, with the conversation only', async ({ launch }) => {
  const { cass, page, turn, transcript } = await twoTurns(launch);
  await page.keyboard.press('ControlOrMeta+3');
  await expect(page.getByRole('tree')).toBeFocused();
  for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'b']) await page.keyboard.press(key);
  await expect(transcript).not.toContainText('First answer');

  await turn('Only look', 'Looked');
  expect(cass.model.requests.at(-1).messages.map(({ role }) => role)).toEqual([
    'user',
    'assistant',
    'tool',
    'user',
  ]);
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five', 30: 'thirty' }));
});

test('an edited message and a retried answer each start a branch', async ({ launch }) => {
  const { cass, page, point, transcript, dialog } = await twoTurns(launch);
  cass.model.reply('Better answer', 'Best answer');
  await transcript.getByText('Second wish').hover();
  await button(transcript, 'Edit as a new branch').last().click();
  await dialog.getByRole('textbox').fill('Better wish');
  await button(dialog, 'Preview…').click();
  await button(dialog, 'Restore').click();
  await expect(transcript).toContainText('Better answer');
  expect(toldTo(cass)).not.toContain('Second wish');
  expect(cass.read('a.ts')).toBe(numbered({ 5: 'five' }));

  await transcript.getByText('Better answer').hover();
  await button(transcript, 'Retry as a new branch').last().click();
  await expect(transcript).toContainText('Best answer');
  await expect(transcript).not.toContainText('Better answer');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await expect(point('Branch:')).toHaveText([/Second wish/, /Better answer/]);
});
