import { join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import { expect, test } from './fixtures.ts';

test("a project's MCP server is trusted, shows its tools, and obeys their switches", async ({ launch }) => {
  const example = { command: process.execPath, args: [join(CHECKOUT, 'examples/mcp/server.js')] };
  const cass = await launch({
    files: { '.mcp.json': JSON.stringify({ mcpServers: { example } }) },
    homeFiles: {
      'mcp.json': JSON.stringify({
        servers: { broken: { command: 'sh', args: ['-c', 'echo no token >&2'] } },
      }),
    },
  });
  const { page, model } = cass;
  await cass.send('/mcp');
  const server = page.getByRole('region', { name: 'example' });
  await server.getByRole('button', { name: 'Review' }).click();
  await expect(page.getByRole('dialog')).toContainText('examples/mcp/server.js');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();
  await expect(page.getByRole('dialog')).toBeHidden();

  await cass.send('/mcp');
  await server.getByText('3 of 3 tools on').click();
  await server.getByRole('switch', { name: 'echo' }).click();
  await expect(server).toContainText('2 of 3 tools on');
  await page.getByRole('region', { name: 'broken' }).getByText('Log', { exact: true }).click();
  await expect(page.getByRole('region', { name: 'broken' }).locator('pre')).toHaveText('no token');
  await cass.expectAccessible();
  await cass.screenshot('mcp');
  await page.keyboard.press('Escape');

  model.reply(
    { calls: [{ name: 'mcp_example_add', input: { a: 7, b: 35 } }] },
    ({ messages }) => `It is ${messages.at(-1).text}.`,
  );
  await cass.send('Add 7 and 35');
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(page.getByRole('log')).toContainText('It is 42.');
  expect(model.requests[0].tools).not.toContain('mcp_example_echo');
});
