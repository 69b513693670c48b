import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.ts';

/** Draws a screenshot that is too wide for any provider, and drops it on the message box. */
async function dropScreenshot(page: Page): Promise<void> {
  const dataTransfer = await page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(3000, 1500);
    const pen = canvas.getContext('2d');
    if (pen) pen.fillStyle = 'tomato';
    pen?.fillRect(300, 300, 2400, 900);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], 'bug.png', { type: 'image/png' }));
    return transfer;
  });
  const box = page.getByRole('textbox', { name: 'Message' });
  for (const type of ['dragenter', 'dragover', 'drop']) await box.dispatchEvent(type, { dataTransfer });
  await expect(page.getByRole('img', { name: 'bug.png' })).toBeVisible();
}

test('a dropped screenshot is scaled and goes to the main model', async ({ launch }) => {
  const { page, model, send } = await launch();
  await dropScreenshot(page);
  await send('What is wrong here?');
  await expect(page.getByRole('log', { name: 'Transcript' })).toContainText('Done.');

  const png = Buffer.from(model.requests[0]?.messages[0]?.images?.[0]?.split(',')[1] ?? '', 'base64');
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2000, 1000]);
});

test('a vision model describes a dropped screenshot, and the description is shown', async ({ launch }) => {
  const { page, model, send, screenshot } = await launch({ env: { VISION_MODEL: 'eyes' } });
  model.reply('A red box covers the page.', 'I will move the box.');
  await dropScreenshot(page);
  await send('What is wrong here?');

  const transcript = page.getByRole('log', { name: 'Transcript' });
  await expect(transcript).toContainText('I will move the box.');
  await expect(transcript).toContainText('A red box covers the page.');
  expect(model.requests.map(({ body, messages }) => [body.model, messages[0]?.images?.length])).toEqual([
    ['eyes', 1],
    ['scripted', undefined],
  ]);
  await screenshot('vision-caption');
});

test('the footer shows usage and fast mode, and a cap pauses the chat', async ({ launch }) => {
  const models = [{ id: 'scripted', provider: 'endpoint', fast_mode: { supported: true } }];
  const homeFiles = { 'models.json': JSON.stringify({ models }) };
  const { page, model, send, screenshot, expectAccessible } = await launch({
    homeFiles,
    settings: { costCap: 0.2 },
  });
  const usage = { input: 12_000, cached: 9000, output: 400, reasoning: 120, cost: 0.08 };
  model.otherwise({ text: 'Found it.', usage });
  model.reply({ calls: [{ name: 'sub_agent', input: { prompt: 'Find the parser.' } }], usage });

  const fast = page.getByRole('button', { name: 'Fast', exact: true });
  await fast.click();
  await expect(fast).toHaveAttribute('aria-pressed', 'true');
  await send('Where is the parser?');
  const totals = page.getByRole('button', { name: /^Usage/ });
  await expect(totals).toContainText('37.2k tokens · $0.24');
  expect(model.requests[0]?.body.service_tier).toBe('priority');

  await totals.press('Enter');
  await expect(
    page.getByRole('dialog', { name: 'Usage' }).getByRole('row', { name: /Sub-agents/ }),
  ).toContainText('$0.08');
  await expectAccessible();
  await screenshot('usage');
  await page.keyboard.press('Escape');

  await send('Now change it.');
  const allow = page.getByRole('button', { name: 'Allow another $0.20' });
  await expect(allow).toBeVisible();
  await screenshot('usage-cap', { dark: true, width: 720 });
  await allow.click();
  await expect(totals).toContainText('49.6k tokens · $0.32 · 12.4k this turn');
});
