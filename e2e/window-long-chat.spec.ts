import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { answer, gate, messageBox, storeChat, transcript } from './window-helpers.ts';

function turns(count, images = () => undefined) {
  return Array.from({ length: count }, (_, turn) => [
    { type: 'user', text: `Question ${turn}.`, images: images(turn) },
    answer(`Answer ${turn}.\n\n${'It goes on a little. '.repeat(1 + (turn % 5) * 6)}`),
  ]).flat();
}

function storeIcon(home) {
  const bytes = readFileSync(join(import.meta.dirname, '../resources/icon.png'));
  const blob = createHash('sha256').update(bytes).digest('hex');
  mkdirSync(join(home, 'blobs', blob.slice(0, 2)), { recursive: true });
  writeFileSync(join(home, 'blobs', blob.slice(0, 2), blob), bytes);
  return { blob, mime: 'image/png', name: 'icon.png' };
}

test('10,000 messages open at the end, and an update does not grow with them', async ({ prepare }) => {
  const cass = await prepare();
  const icon = storeIcon(cass.home);
  const history = turns(5000, (turn) => (turn % 50 === 49 ? [icon] : undefined));
  const summary = { type: 'compaction', summary: 'Many questions.', digest: '', firstKept: 'r9998' };
  const page = await cass.open(['--resume', await storeChat(cass, 'A long chat', [...history, summary])]);
  const log = transcript(page);
  await expect(log.getByText('Answer 4999.')).toBeInViewport();
  await expect(log.getByRole('img', { name: 'icon.png' })).toBeVisible();
  expect(await log.getByRole('article').count()).toBeLessThan(40);

  const traffic = await page.evaluateHandle(() => {
    const seen = { characters: 0 };
    window.cass.onEvents((events) => (seen.characters += JSON.stringify(events).length));
    return seen;
  });
  const { hold, release } = gate();
  cass.model.reply({
    text: `${'A line.\n\n'.repeat(60)}The last line.`,
    pieceSize: 20,
    piecesPerSecond: 100,
    hold,
  });
  await cass.send('One more');
  await page.keyboard.type('typed while it streams');
  await expect(log.getByText('The last line.')).toBeInViewport();
  release();
  await expect(log).toHaveAttribute('aria-busy', 'false');
  await expect(messageBox(page)).toHaveValue('typed while it streams');
  expect(await traffic.evaluate(({ characters }) => characters)).toBeLessThan(20_000);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('question 12.');
  await expect(log.getByText('Question 12.')).toBeInViewport();
  await expect(page.getByRole('search')).toContainText('1 of 1');
  await page.getByRole('button', { name: 'Jump to the latest' }).click();
  await expect(log.getByText('The last line.')).toBeInViewport();
});

test('scrolling up loads older pages, holds still during a reply, and is kept after a restart', async ({
  prepare,
}) => {
  const cass = await prepare();
  const chat = await storeChat(cass, 'The very first', turns(120));
  const page = await cass.open(['--resume', chat]);
  const log = transcript(page);
  await expect(log.getByText('Answer 119.')).toBeInViewport();

  const { hold, release } = gate();
  cass.model.reply(async () => hold.then(() => 'Late.\n\n'.repeat(40)));
  await cass.send('One more');
  await log.hover();
  await expect(async () => {
    await page.mouse.wheel(0, -6000);
    await expect(log.getByText('The very first')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  release();
  await expect(log).toHaveAttribute('aria-busy', 'false');
  await expect(log.getByText('The very first')).toBeInViewport();

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('Question 20.');
  await expect(log.getByText('Question 20.')).toBeInViewport();
  await page.waitForFunction((id) => /"r(38|39|40)"/.test(localStorage[`v1:scroll:${id}`]), chat);
  await expect(transcript(await cass.restart()).getByText('Question 20.')).toBeInViewport();
});

test('a 2 MB message opens folded, as plain text', async ({ prepare }) => {
  const cass = await prepare();
  await storeChat(cass, 'A huge answer', [answer('# Heading\n\n- **item**\n\n'.repeat(90_000))]);
  const page = await cass.open();
  await page.getByRole('button', { name: /A huge answer/ }).click();

  const log = transcript(page);
  await expect(log.getByRole('button', { name: 'Show more' })).toBeInViewport();
  await expect(log.getByRole('heading')).toHaveCount(0);
  expect((await log.innerText()).length).toBeLessThan(10_000);
});
