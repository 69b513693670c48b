import type { Command } from './command.ts';

export default {
  name: 'active',
  summary: 'Leave plan mode',
  run(chat) {
    chat.configure({ plan: false });
    return { text: `Plan mode is off. Access is ${chat.access}.` };
  },
} satisfies Command;
