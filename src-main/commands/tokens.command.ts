import { tokensOf, USAGE_COLUMNS, usageCells } from '#shared/views/usage.ts';
import { usageReport } from '../usage/report.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

export default {
  name: 'tokens',
  aliases: ['usage', 'cost'],
  summary: 'Show the tokens and cost of the last turn and of this chat',
  run(chat) {
    const report = usageReport(chat);
    if (tokensOf(report.chat) === 0) return { text: 'No provider has reported any tokens in this chat yet.' };
    const rows = report.rows.map(({ label, model, total }) => [
      plain(model ? `${label}, ${model}` : label),
      ...usageCells(total),
    ]);
    return { text: `${table(['Tokens', ...USAGE_COLUMNS], rows)}\n\n${report.notes.join(' ')}` };
  },
} satisfies Command;
