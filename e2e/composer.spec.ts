import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { gate, messageBox, transcript } from './window-helpers.ts';

function storedText(home) {
  const projects = join(home, 'projects');
  return readdirSync(projects, { recursive: true, encoding: 'utf8' })
    .map((path) => join(projects, path))
    .filter((path) => /\.jsonl?$/.test(path) && statSync(path).isFile())
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
}

test('the keys for new lines, history, clearing and modes', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  const { keyboard } = page;
  const box = messageBox(page);
  await expect(box).toBeFocused();
  await cass.expectAccessible();

  for (const [text, key] of [
    ['a', 'Shift+Enter'],
    ['b', 'Alt+Enter'],
    ['c', 'Control+j'],
    ['d\\', 'Enter'],
  ]) {
    await keyboard.type(text);
    await keyboard.press(key);
  }
  await keyboard.type('e');
  await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(box).toHaveValue('a\nb\nc\nd\ne');
  await keyboard.press('Enter');
  await expect(transcript(page)).toContainText('Done.');
  expect(model.requests.map(({ messages }) => messages.at(-1).text)).toEqual(['a\nb\nc\nd\ne']);

  await keyboard.press('ArrowUp');
  await expect(box).toHaveValue('a\nb\nc\nd\ne');
  await keyboard.press('ArrowDown');
  await expect(box).toHaveValue('');

  await keyboard.type('never mind');
  await keyboard.press('Control+c');
  await expect(box).toHaveValue('');
  await keyboard.press('ControlOrMeta+z');
  await expect(box).toHaveValue('never mind');

  await keyboard.press('Escape');
  await keyboard.press('Escape');
  await expect(page.getByRole('tab', { name: 'Timeline' })).toHaveAttribute('aria-selected', 'true');

  await cass.send('/mode read-only');
  await expect(page.getByRole('button', { name: /read.only/i })).toBeVisible();
  await keyboard.press('Shift+Tab');
  await expect(page.getByRole('button', { name: /workspace.edit/i })).toBeVisible();
  await expect(box).toBeFocused();
});

test('Tab cycles the efforts that the model has', async ({ launch }) => {
  const models = [{ id: 'scripted', provider: 'endpoint', reasoning: { supported: true, required: true } }];
  const cass = await launch({ homeFiles: { 'models.json': JSON.stringify({ models }) } });
  const effort = cass.page.getByRole('button', { name: /^Reasoning effort/ });
  await expect(effort).toHaveText('Medium');
  await messageBox(cass.page).press('Tab');
  await expect(effort).toHaveText('High');
  await messageBox(cass.page).press('Tab');
  await expect(effort).toHaveText('Low');
});

test('completes commands, their arguments and mentions', async ({ launch }) => {
  const cass = await launch({
    files: { 'src/cart.js': 'const VAT = 0.2;', 'my notes/todo.md': 'Buy milk', '.env': 'TOKEN=hunter2' },
  });
  const { page, model } = cass;
  const { keyboard } = page;
  const box = messageBox(page);
  // Keys pick nothing from a list that is still for an earlier letter.
  const settled = page.locator('[role=listbox][aria-busy=false]');

  await box.pressSequentially('/mod');
  await page.getByRole('option', { name: /^\/mode / }).click();
  await keyboard.type('rea');
  await expect(settled.getByRole('option', { selected: true })).toContainText('read-only');
  await cass.expectAccessible();
  await keyboard.press('Tab');
  await expect(box).toHaveValue('/mode read-only');
  await keyboard.press('Enter');
  await expect(page.getByRole('button', { name: /read.only/i })).toBeVisible();

  await keyboard.type('Compare @crt');
  await expect(settled.getByRole('option')).toHaveText(['cart.js src/']);
  await keyboard.press('Enter');
  await keyboard.type('with @todo');
  await expect(settled.getByRole('option')).toHaveText(['todo.md my notes/']);
  await keyboard.press('Tab');
  await keyboard.type('and @.env now');
  await expect(box).toHaveValue('Compare @src/cart.js with @"my notes/todo.md" and @.env now');
  await keyboard.press('Enter');

  await expect(transcript(page)).toContainText('Done.');
  await expect(page.getByRole('listitem').filter({ hasText: '.env was not attached' })).toBeVisible();
  const sent = model.requests[0].messages.at(-1).text;
  expect(sent).toContain('const VAT = 0.2;');
  expect(sent).toContain('Buy milk');
  expect(sent).not.toContain('hunter2');
});

test('a failed send keeps its text, a draft survives a crash, and keys are never stored', async ({
  launch,
}) => {
  const key = 'sk-test-0123456789abcdef';
  const cass = await launch({ env: { GROQ_API_KEY: key } });
  await cass.send('/nonsense now');
  await expect(
    cass.page.getByRole('listitem').filter({ hasText: 'There is no command /nonsense' }),
  ).toBeVisible();
  await expect(messageBox(cass.page)).toHaveValue('/nonsense now');

  await messageBox(cass.page).fill(`Half a thought about ${key}`);
  await expect.poll(() => storedText(cass.home)).toContain('Half a thought');
  expect(storedText(cass.home)).not.toContain(key);

  const page = await cass.restart({ kill: true });
  await expect(messageBox(page)).toHaveValue('Half a thought about [key hidden]');
});

test('messages typed during a run wait, can be changed, and can interrupt', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  model.reply({ text: 'Starting on it', hold: gate().hold }, { text: 'Changing course', hold: gate().hold });
  await cass.send('Refactor the cart');
  await expect(transcript(page)).toContainText('Starting on it');

  await cass.send('Use tabs');
  await cass.send('Forget this');
  const queue = page.getByRole('region', { name: 'Queued messages' });
  await expect(queue.getByRole('listitem')).toHaveText(['Use tabs', 'Forget this']);
  await cass.expectAccessible();
  await queue.getByRole('button', { name: 'Remove queued message' }).last().click();
  await expect(queue.getByRole('listitem')).toHaveCount(1);
  await queue.getByRole('button', { name: 'Edit queued message' }).click();
  await page.keyboard.type(', never spaces');
  await page.keyboard.press('Enter');
  await expect(queue.getByRole('listitem')).toHaveText(['Use tabs, never spaces']);

  await queue.getByRole('button', { name: 'Interrupt and send' }).click();
  await expect(transcript(page)).toContainText('Changing course');
  expect(model.requests[1].messages.at(-1).text).toBe('Use tabs, never spaces');
  await expect(queue).toBeHidden();

  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toBeHidden();
  await expect(transcript(page)).toContainText('Changing course');
});
