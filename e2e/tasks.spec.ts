import { existsSync } from 'node:fs';
import { join } from 'node:path';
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

test('two processes take each run once, and one carries on when the other dies mid-run', async ({
  prepare,
}) => {
  const cass = await prepare({ args: ['--full-access'] });
  const servers = [cass.start('serve'), cass.start('serve')];
  for (const server of servers) await server.firstLine();
  const runners = () =>
    existsSync(join(cass.outside, 'log')) ? cass.read(join(cass.outside, 'log')).trim().split('\n') : [];
  await cass.cli('run', `/schedule every 1s shell echo $PPID >> ${join(cass.outside, 'log')}; sleep 600`);
  await expect.poll(async () => (await cass.cli('run', '/tasks')).stdout).toContain('skipped');
  expect(runners()).toHaveLength(1);

  const [first] = runners().map(Number);
  const [dying, living] = servers[0].child.pid === first ? servers : servers.toReversed();
  dying.child.kill('SIGKILL');
  await expect.poll(runners).toEqual([dying, living].map(({ child }) => String(child.pid)));
});
