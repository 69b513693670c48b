import { expect, test } from './fixtures.ts';
import { dropFiles, messageBox, transcript } from './window-helpers.ts';

test('a dropped screenshot goes to a model that can see, with a dropped file as text', async ({ launch }) => {
  const cass = await launch();
  const { page, model } = cass;
  await dropFiles(page, [
    { name: 'bug.png' },
    { name: 'other.png' },
    { name: 'archive.zip', text: 'PK\0\0\0' },
    { name: 'trace.log', text: 'TypeError at cart.js:3' },
  ]);
  const attached = page.getByRole('list', { name: 'Attached' });
  await expect(attached.getByRole('button', { name: 'trace.log', exact: true })).toBeVisible();
  await expect(page.getByRole('listitem').filter({ hasText: 'archive.zip was not attached' })).toBeVisible();
  await cass.expectAccessible();
  await attached.getByRole('button', { name: 'Remove other.png' }).click();

  await cass.send('What is wrong here?');
  await expect(transcript(page)).toContainText('Done.');
  const sent = model.requests[0].messages.at(-1);
  expect(sent.images).toHaveLength(1);
  expect(sent.text).toContain('TypeError at cart.js:3');
  await expect(attached).toBeHidden();

  await transcript(page).getByRole('button', { name: 'View bug.png' }).click();
  await expect(page.getByRole('dialog').getByRole('img', { name: 'bug.png' })).toHaveJSProperty(
    'naturalWidth',
    320,
  );
  await page.keyboard.press('Escape');
  await expect(transcript(page).getByRole('button', { name: 'View bug.png' })).toBeFocused();
});

test('with a vision model, its description is shown and the coding model gets text', async ({ launch }) => {
  const cass = await launch({ settings: { visionModel: 'endpoint:eyes' } });
  const { page, model } = cass;
  model.reply('A blue panel with no total.', 'The total is missing.');
  await dropFiles(page, [{ name: 'bug.png' }]);
  await cass.send('What is wrong here?');

  await expect(transcript(page)).toContainText('The total is missing.');
  await expect(transcript(page)).toContainText('A blue panel with no total.');
  const [vision, coding] = model.requests;
  expect(vision.body.model).toBe('eyes');
  expect(vision.messages.at(-1).images).toHaveLength(1);
  expect(coding.messages.flatMap(({ images = [] }) => images)).toEqual([]);
  expect(coding.messages.at(-1).text).toContain('A blue panel with no total.');
});

test('images arrive by paste, Alt+V, the picker and /image', async ({ launch }) => {
  const cass = await launch();
  const { page } = cass;
  const box = messageBox(page);
  await box.waitFor();
  const png = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 100 } });
  cass.write('shot.png', png);
  await page.evaluate(
    async (bytes) => {
      const image = new Blob([new Uint8Array(bytes)], { type: 'image/png' });
      await navigator.clipboard.write([new ClipboardItem({ 'image/png': image })]);
    },
    [...png],
  );

  const pick = async () => {
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Attach images or files' }).click();
    await (await chooser).setFiles(`${cass.root}/shot.png`);
  };
  const ways = [
    () => box.press('ControlOrMeta+v'),
    () => box.press('Alt+v'),
    pick,
    () => cass.send('/image shot.png'),
  ];
  const attached = page.getByRole('list', { name: 'Attached' });
  for (const attach of ways) {
    await attach();
    await expect(attached.getByRole('img')).toHaveJSProperty('naturalWidth', 200);
    await attached.getByRole('button', { name: /^Remove/ }).click();
    await expect(attached).toBeHidden();
  }
});

test('a very long paste is attached, and reaches the model whole', async ({ launch }) => {
  const { page, model, send } = await launch({ args: ['--context-window', '1000000'] });
  const log = Array.from({ length: 20_000 }, (_, line) => `Line ${line}`).join('\n');
  await messageBox(page).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), log);
  await messageBox(page).press('ControlOrMeta+v');
  await expect(page.getByRole('list', { name: 'Attached' })).toContainText('Pasted text');
  await expect(messageBox(page)).toHaveValue('');

  await send('What failed?');
  await expect(page.getByRole('log')).toContainText('Done.');
  expect(model.requests[0].messages.at(-1).text.replaceAll('\r', '')).toContain(log);
});
