import { chatsOf } from '../chats/open-chats.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

const SHOWN = 50;

export default {
  name: 'conversations',
  summary: "List this project's chats",
  async run({ engine, project }) {
    const chats = await chatsOf(engine).list(project);
    if (chats.length === 0) return { text: 'This project has no saved chats yet.' };
    const rows = chats
      .slice(0, SHOWN)
      .map(({ id, title, updatedAt }, index) => [
        String(index + 1),
        plain(title),
        new Date(updatedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
        `\`${id}\``,
      ]);
    const more = chats.length > SHOWN ? ` ${chats.length - SHOWN} older ones are not shown.` : '';
    return {
      text: `${table(['#', 'Chat', 'Last used', 'Id'], rows)}\n\n\`/load\` takes a number, a name or an id.${more}`,
    };
  },
} satisfies Command;
