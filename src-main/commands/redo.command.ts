import { offerRestore } from '../changes/print.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'redo',
  summary: 'Reverse the last undo, revert or restore',
  run(chat, args) {
    if (args) throw new UserError('/redo takes no arguments. Repeat it to go further.');
    return offerRestore(chat, { kind: 'redo' });
  },
} satisfies Command;
