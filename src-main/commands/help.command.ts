import type { Command } from './command.ts';
import { commandTable } from './command-table.ts';

export default {
  name: 'help',
  summary: 'List the commands',
  run: (_chat, _args, all) => ({
    text: `${commandTable(all)}\n\n\`!command\` runs a command and shares its output. \`@\` mentions a file.`,
  }),
} satisfies Command;
