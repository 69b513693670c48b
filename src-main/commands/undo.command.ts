import { offerRestore } from '../changes/print.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'undo',
  summary: 'Take back the last edit or command that changed files',
  run(chat, args) {
    if (args) throw new UserError('/undo takes no arguments. Repeat it to go further back.');
    return offerRestore(chat, { kind: 'undo' });
  },
} satisfies Command;
