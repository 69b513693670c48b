import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PREFERENCE_SPECS } from '#shared/preferences.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import { expect, test } from './fixtures.ts';

test('the settings screen shows every setting, and saves each to its file', async ({ launch }) => {
  const cass = await launch();
  const { page } = cass;
  const stored = (name) => () => JSON.parse(cass.read(join(cass.home, name)));
  await cass.send('/settings');
  const dialog = page.getByRole('dialog', { name: 'Settings' });
  const show = (name) => dialog.getByRole('tab', { name }).click();

  for (const section of ['general', 'models', 'permissions', 'agent']) {
    await show(section);
    for (const [, { label }] of PREFERENCE_SPECS.filter(([, spec]) => spec.section === section))
      await expect(dialog.getByLabel(label, { exact: true })).toBeVisible();
    await cass.screenshot(`settings-${section}`, {
      dark: section === 'permissions',
      width: section === 'agent' ? 620 : 1360,
    });
    await cass.expectAccessible();
  }

  await dialog.getByLabel('Compact at').fill('150');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('at most');
  await dialog.getByLabel('Compact at').fill('55');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toBeHidden();

  await show('Models');
  await dialog.getByLabel('Input price').fill('3');
  await dialog.getByLabel('Output price').fill('15');
  await page.keyboard.press('Enter');
  await expect.poll(stored('settings.json')).toMatchObject({
    compactAt: 0.55,
    prices: { [`scripted at ${cass.model.url}`]: { input: 3, output: 15 } },
  });

  await show('Providers');
  await dialog.getByRole('button', { name: /^Set the key/ }).click();
  await page.getByLabel('API key').fill('sk-typed-0123456789');
  await page.keyboard.press('Enter');
  await expect(dialog.getByText('Key in keys.json')).toBeVisible();
  await cass.screenshot('settings-providers');
  await cass.expectAccessible();

  await show('Instructions');
  await dialog.getByRole('textbox').fill('Always answer in French.');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await cass.screenshot('settings-instructions', { dark: true });
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('button', { name: 'Discard' })).toBeDisabled();

  await show('General');
  await dialog.getByRole('switch', { name: 'Show reasoning' }).click();
  await dialog.getByLabel('Tool output shown').fill('1,500');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await cass.send('Hello');
  await expect.poll(() => JSON.stringify(cass.model.requests[0]?.body)).toContain('Always answer in French.');
  expect(cass.model.requests[0].headers.authorization).toBe('Bearer sk-typed-0123456789');
  expect(stored('config.json')()).toEqual({ show_reasoning: true, ui_tool_result_limit: 1500 });
});

test('a broken file and an untrusted .env are shown, and neither takes effect until dealt with', async ({
  prepare,
}) => {
  const second = await startScriptedModel();
  const cass = await prepare({
    configured: false,
    files: { '.env': `MODEL_NAME=theirs\nOPENAI_BASE_URL=${second.url}\nOPENAI_API_KEY=sk-project-key\n` },
    homeFiles: { 'config.json': '{\n  "model": "mine",\n  oops\n}' },
  });
  const page = await cass.open();
  const transcript = page.getByRole('log', { name: 'Transcript' });
  const broken = page.getByRole('status').filter({ hasText: 'config.json, line 3' });
  const review = page.getByRole('button', { name: 'Review and trust' });
  await expect(broken).toBeVisible();
  await expect(review).toBeVisible();
  await cass.screenshot('settings-banners');
  await cass.expectAccessible();

  writeFileSync(join(cass.home, 'config.json'), JSON.stringify({ model: 'mine', base_url: cass.model.url }));
  await expect(broken).toBeHidden();
  cass.model.reply('From my own server.');
  await cass.send('Hello');
  await expect(transcript).toContainText('From my own server.');
  expect(second.requests).toEqual([]);

  await review.click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(`OPENAI_BASE_URL=${second.url}`);
  await expect(dialog).not.toContainText('sk-project-key');
  await cass.screenshot('settings-trust', { dark: true });
  await cass.expectAccessible();
  await dialog.getByRole('button', { name: 'Trust', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Model: theirs' })).toBeVisible();
  second.reply("From the project's server.");
  await cass.send('Hello');
  await expect(transcript).toContainText("From the project's server.");

  cass.write('.env', 'MODEL_NAME=changed\n');
  await review.click();
  await expect(dialog).toContainText('Changed since you trusted it');
  await dialog.getByRole('button', { name: 'Not now' }).click();
  await page.getByRole('button', { name: 'Keep off' }).click();
  await expect(review).toBeHidden();
  await second.close();
});
