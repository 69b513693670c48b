import { expect, test } from './fixtures.ts';

test('a task is made in the form, approved, run, sent to the agent, and kept across a restart', async ({
  launch,
}) => {
  const cass = await launch();
  let { page } = cass;
  await cass.send('/tasks');
  await page.getByRole('button', { name: 'New task' }).click();
  await page.getByLabel('What to run').fill('echo "2 tests failed"; exit 1');
  await page.getByLabel('When').fill('soon');
  await page.getByRole('button', { name: 'Schedule', exact: true }).click();
  await expect(page.getByRole('form', { name: 'New task' })).toContainText('is not an interval');
  await cass.screenshot('task-form');
  await page.getByLabel('When').fill('5 minutes');
  await page.getByRole('button', { name: 'Schedule', exact: true }).click();
  await page.getByRole('button', { name: 'Approve', exact: true }).click();

  await page.getByRole('button', { name: 'Run now' }).click();
  cass.model.reply({
    calls: [{ name: 'shell', input: { command: 'echo listening; sleep 600', background: true } }],
  });
  await page.getByRole('button', { name: 'Send to agent' }).click();
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  expect(cass.model.requests[0].messages[0].text).toContain('2 tests failed\n[exit 1]');

  const job = page.getByRole('region', { name: 'echo listening; sleep 600' });
  await expect(job.locator('pre')).toHaveText('listening');
  await cass.expectAccessible();
  await cass.screenshot('tasks', { dark: true });
  await job.getByRole('button', { name: 'Stop' }).click();
  await expect(job).toContainText('stopped');
  await page.getByRole('button', { name: 'Pause' }).click();
  await expect(page.getByText('every 5m · paused')).toBeVisible();

  page = await cass.restart();
  await expect(page.getByText('every 5m · paused')).toBeVisible();
});
