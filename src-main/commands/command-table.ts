import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

/** For `/help` and the manual. */
export function commandTable(commands: Command[]): string {
  const rows = commands.map(({ name, aliases = [], usage, summary }) => [
    `\`/${name}${usage ? ` ${usage.replaceAll('|', String.raw`\|`)}` : ''}\``,
    plain(summary) +
      (aliases.length > 0 ? ` (also ${aliases.map((alias) => `\`/${alias}\``).join(', ')})` : ''),
  ]);
  return table(['Command', 'What it does'], rows);
}
