import { oneLine } from '#shared/words.ts';
import type { Command } from './command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'save',
  aliases: ['rename'],
  usage: '[name]',
  summary: 'Name this chat; it is always saved',
  run(chat, args) {
    const timestamp = new Date().toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
    const name = oneLine(args, 200) || (chat.log.saved ? chat.log.title : timestamp);
    chat.rename(name);
    return { text: `Saved as **${plain(name)}**.` };
  },
} satisfies Command;
