import type { Command } from './command.ts';

export default {
  name: 'exit',
  aliases: ['quit'],
  summary: 'Close Cass',
  run: () => ({ action: { type: 'exit' } }),
} satisfies Command;
