import { tokensOf, USAGE_COLUMNS, usageCells } from '#shared/views/usage.ts';
import { usageReport } from '../usage/report.ts';
import type { Command } from './command.ts';

export default {
  name: 'tokens',
  aliases: ['usage', 'cost'],
  summary: 'Show the tokens and cost of the last turn and of this chat',
  run(chat) {
    const report = usageReport(chat);
    if (tokensOf(report.chat) === 0) return { text: 'No provider has reported any tokens in this chat yet.' };
    const rows = report.rows.map(({ label, model, total }) => [
      model ? `${label}, \`${model.replaceAll(/[`|]/g, '')}\`` : label,
      ...usageCells(total),
    ]);
    const table = [['Tokens', ...USAGE_COLUMNS], ['-', ...USAGE_COLUMNS.map(() => '-:')], ...rows];
    return {
      text: `${table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n\n${report.notes.join(' ')}`,
    };
  },
} satisfies Command;
