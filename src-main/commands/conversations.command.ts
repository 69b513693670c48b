import type { ChatSummary } from '#shared/contract/chats.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { perOwner } from '../core/owner.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

const SHOWN = 50;

/** The list that the chat last printed, which `/load NUMBER` counts in: the order changes as chats are used. */
export const printedChatsOf = perOwner((_chat: Chat): { chats?: ChatSummary[] } => ({}));

export default {
  name: 'conversations',
  summary: "List this project's chats",
  async run(chat) {
    const chats = await chatsOf(chat.engine).list(chat.project);
    printedChatsOf(chat).chats = chats;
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
