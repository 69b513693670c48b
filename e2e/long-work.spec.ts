import { expect, test } from './fixtures.ts';

const todos = (...items) => ({
  name: 'todos',
  input: { items: items.map(([text, status]) => ({ text, status })) },
});
const column = (page, name) => page.getByRole('region', { name, exact: true });

test('a plan is edited, executed with Enter, and followed on the board', async ({ launch }) => {
  const cass = await launch({ settings: { applyEditsAtOnce: true } });
  const { page, model } = cass;
  model.reply('Here is what I would do.\n\n1. Write the parser in `parse.js`\n2. Test it');
  await cass.send('/plan add a parser');
  await page.getByRole('button', { name: 'Edit plan' }).click();
  await page.getByLabel('Plan text').fill('1. Write the parser\n2. Test it\n3. Document it');
  await page.getByRole('button', { name: 'Done editing' }).click();
  await cass.expectAccessible();
  await cass.screenshot('plan');

  model.reply(
    { calls: [todos(['Write the parser', 'in_progress'])] },
    { calls: [{ name: 'write_file', input: { path: 'parse.js', content: 'export {};\n' } }] },
    { calls: [todos(['Write the parser', 'done'], ['Test it', 'in_progress'])] },
    'The parser is written.',
  );
  await cass.send('');
  await expect(column(page, 'Done')).toContainText('Write the parser');
  await expect(column(page, 'In progress')).toContainText('Test it');
  await expect(column(page, 'To do')).toContainText('Document it');
  expect(model.requests[1].messages.at(-1).text).toContain('3. Document it');
  await cass.expectAccessible();
  await cass.screenshot('board', { dark: true });

  await column(page, 'Done').getByRole('button', { name: '1 turn · 1 change' }).click();
  await expect(page.getByRole('menuitem', { name: 'Edit parse.js' })).toBeVisible();
});

test('cards moved by mouse and keyboard, edited and deleted, reach the model', async ({ launch }) => {
  const { page, model, send } = await launch();
  await send('/todos');
  const card = (name) => page.getByRole('button', { name, exact: true });
  for (const text of ['Alpha', 'Beta', 'Gamma', 'Delta']) {
    await page.getByLabel('New todo').fill(text);
    await page.getByLabel('New todo').press('Enter');
    await expect(card(text)).toBeVisible();
  }

  const target = await column(page, 'In progress').boundingBox();
  await card('Alpha').hover();
  await page.mouse.down();
  await page.mouse.move(target.x + 100, target.y + target.height / 2, { steps: 8 });
  await page.mouse.up();
  await expect(column(page, 'In progress')).toContainText('Alpha');

  await card('Beta').press('ArrowRight');
  await expect(column(page, 'In progress')).toContainText('Beta');
  await page.keyboard.press('ArrowRight');
  await expect(column(page, 'Done')).toContainText('Beta');
  await card('Gamma').press('Enter');
  await page.getByLabel('Todo text').fill('Gamma ray');
  await page.keyboard.press('Enter');
  await expect(card('Gamma ray')).toBeVisible();
  await card('Delta').press('Delete');
  await expect(card('Delta')).toBeHidden();

  await send('Go on');
  await expect(page.getByRole('log')).toContainText('Done.');
  const board = model.requests[0].messages.at(-2).text.split('\n').slice(1).sort();
  expect(board).toEqual(['- [done] Beta', '- [in_progress] Alpha', '- [todo] Gamma ray']);
});

test("a sub-agent's transcript is live, and its command is approved in the parent", async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  model.reply(
    { calls: [{ name: 'sub_agent', input: { prompt: 'Create the marker file', mode: 'task' } }] },
    { text: 'I will create it now.', calls: [{ name: 'shell', input: { command: 'echo made > m' } }] },
    'It exists.',
    'The sub-agent is done.',
  );
  await cass.send('Delegate this');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('I will create it now.');
  await cass.screenshot('sub-agent');
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('The sub-agent is done.');
  expect(cass.read('m')).toBe('made\n');
});

test('the Context tab shows the next request, drops an item and shows the summary', async ({ launch }) => {
  const cass = await launch({
    files: { 'AGENTS.md': 'Use tabs.', 'notes.txt': 'A private note.\n'.repeat(400) },
    args: ['--context-window', '32000'],
  });
  const { page, model } = cass;
  model.reply({ calls: [{ name: 'read_file', input: { path: 'notes.txt' } }] }, 'I have read it.');
  await cass.send('Read my notes');
  await page.getByRole('button', { name: /^Context \d+% full/ }).click();
  const row = page
    .getByRole('list', { name: 'In the next request' })
    .getByRole('listitem')
    .filter({ hasText: 'Read notes.txt' });
  await row.hover();
  await cass.expectAccessible();
  await cass.screenshot('context');
  await row.getByRole('button', { name: 'Drop' }).click();
  await expect(row.getByRole('button', { name: 'Drop' })).toHaveAttribute('aria-pressed', 'true');

  model.reply('The notes were read.');
  await page.getByRole('button', { name: 'Compact now' }).click();
  await page.getByRole('radio', { name: 'Summary' }).check();
  await expect(page.getByRole('tabpanel')).toContainText('The notes were read.');
  expect(JSON.stringify(model.requests.at(-1).body)).not.toContain('A private note');
});
