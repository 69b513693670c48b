import type { Command } from './command.ts';

export default {
  name: 'plan',
  usage: '[request]',
  summary: 'Plan first: the model only reads, and proposes steps',
  run(chat, args) {
    chat.configure({ plan: true });
    return args
      ? { prompt: args }
      : { text: 'Plan mode is on. Describe what you want, and `/active` leaves it.' };
  },
} satisfies Command;
