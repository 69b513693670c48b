import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { commandTable } from './command-table.ts';
import { builtInCommands } from './registry.ts';

const INTRODUCTION = `<!-- Generated from the command registry: npx vitest run reference --update -->

# Commands

Type \`/\` in the composer to complete a command and its arguments, or find it in the command palette. \`cass run "/status"\` runs one headless.

\`!command\` runs a shell command of your own, under a checkpoint, and shares its output with the agent. \`@\` mentions a file or a folder. See also [keys](keys.md) and [custom commands](tasks.md#custom-commands).`;

test("the manual's command reference matches the registry", async () => {
  const page = `${INTRODUCTION}\n\n${commandTable(builtInCommands)}`;
  const formatted = await format(page, { ...(await resolveConfig('README.md')), parser: 'markdown' });
  await expect(formatted).toMatchFileSnapshot('../../docs/commands.md');
});
