import { UserError } from '../core/errors.ts';
import { preferencesOf, savePreferences } from '../settings/preferences.ts';
import { fastModeStatus } from '../usage/fast-mode.ts';
import type { Command } from './command.ts';

const CHOICES = ['on', 'off', 'status'];

export default {
  name: 'fast',
  usage: '[on|off|status]',
  summary: 'Ask for priority processing where the model offers it',
  suggest: () => CHOICES.map((args) => ({ args })),
  async run(chat, args) {
    const choice = args.trim().toLowerCase() || (preferencesOf(chat.engine).fast ? 'off' : 'on');
    if (!CHOICES.includes(choice))
      throw new UserError(`/fast takes on, off or status, not "${args.trim()}".`);
    if (choice !== 'status') savePreferences(chat.engine, { fast: choice === 'on' });
    return { text: `Fast mode is ${await fastModeStatus(chat)}.` };
  },
} satisfies Command;
