import {
  BUGGY_LINE,
  FIXED_LINE,
  SAMPLE_PROJECT,
  TEST_COMMAND,
} from '../src-main/hosts/demo/sample-project.ts';
import { demoReply } from '../src-main/hosts/demo/script.ts';
import { expect } from './fixtures.ts';

export { SAMPLE_PROJECT };

export const transcriptOf = (page) => page.getByRole('log', { name: 'Transcript' });

/** Asks for the sample project's failing test to be fixed, and sees it through. */
export async function doMainJob({ page, model, read }) {
  model?.otherwise(demoReply);
  const composer = page.getByRole('textbox', { name: 'Message' });
  await composer.fill('Fix the failing test');
  await composer.press('Enter');

  const review = page.getByRole('region', { name: 'Review' });
  await expect(review.locator('.monaco-diff-editor')).toContainText('quantity');
  expect(read('src/cart.js')).toBe(SAMPLE_PROJECT['src/cart.js']);
  await review.getByRole('button', { name: 'Approve', exact: true }).click();

  const question = page.getByRole('group').filter({ hasText: TEST_COMMAND }).first();
  await expect(question).toBeVisible();
  expect(read('src/cart.js')).toBe(SAMPLE_PROJECT['src/cart.js'].replace(BUGGY_LINE, FIXED_LINE));
  await question.press('y');

  // The script says this only when the command's real output reports no failure.
  await expect(transcriptOf(page)).toContainText('Both tests pass');
}
