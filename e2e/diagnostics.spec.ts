import { delimiter, join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import { expect, test } from './fixtures.ts';
import { button, reviewIn, toldTo, transcriptOf } from './review-helpers.ts';

const SOURCE = `export function total(prices: number[]): number {
  return prices.reduce((sum, price) => sum + price, 0);
}

export const alreadyWrong: string = 1;
`;
const options = {
  files: { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }', 'cart.ts': SOURCE },
  env: { PATH: [join(CHECKOUT, 'node_modules/.bin'), process.env.PATH].join(delimiter) },
};
const mistake = {
  calls: [
    { name: 'edit_file', input: { path: 'cart.ts', old_string: 'sum + price', new_string: 'sum + cost' } },
  ],
};

test('a review marks the errors that a proposal would add, before it is written', async ({ launch }) => {
  const cass = await launch({ ...options, args: ['--trust'] });
  cass.model.reply(mistake, 'I will fix that.');
  await cass.send('Change the total.');

  const review = reviewIn(cass);
  await expect(review.getByText("Cannot find name 'cost'.")).toBeVisible();
  await expect(review.locator('.squiggly-error')).toHaveCount(1);
  await expect(review).not.toContainText('not assignable');
  expect(cass.read('cart.ts')).toBe(SOURCE);
  await cass.screenshot('review-markers');
  await cass.screenshot('review-markers-dark', { dark: true, width: 980 });
  await cass.expectAccessible();

  await button(review, 'Approve').click();
  await expect(transcriptOf(cass)).toContainText('I will fix that.');
  expect(toldTo(cass)).toContain("cart.ts:2:46: error: Cannot find name 'cost'.");
});

test('a review says that it is not checked until the server is trusted', async ({ launch }) => {
  const cass = await launch(options);
  cass.model.reply(mistake, 'Done.');
  await cass.send('Change the total.');

  const review = reviewIn(cass);
  await expect(review.getByText('Not checked')).toBeVisible();
  await cass.screenshot('review-not-checked');
  await cass.page.getByRole('button', { name: 'Review and trust…' }).click();
  const dialog = cass.page.getByRole('dialog');
  await expect(dialog).toContainText('tsc --lsp --stdio');
  await dialog
    .getByRole('button', { name: /^Trust/ })
    .last()
    .click();
  await expect(cass.page.getByText("Cannot find name 'cost'.")).toBeVisible();
});
