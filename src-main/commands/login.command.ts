import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'login',
  aliases: ['setup'],
  summary: 'Add or change model providers',
  run(chat) {
    if (!chat.engine.interactive)
      throw new UserError('/login asks questions. Run `cass login` in a terminal.');
    return { action: { type: 'show-dialog', dialog: 'setup' } };
  },
} satisfies Command;
