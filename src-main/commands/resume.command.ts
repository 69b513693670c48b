import type { ChatSummary } from '#shared/contract/chats.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';
import conversations, { printedChatsOf } from './conversations.command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'resume',
  aliases: ['load'],
  usage: '[name|number|id]',
  summary: 'Open a saved chat',
  async suggest(chat) {
    const chats = await chatsOf(chat.engine).list(chat.project);
    return chats.filter(({ id }) => id !== chat.id).map(({ id, title }) => ({ args: id, detail: title }));
  },
  async run(chat, args) {
    if (!args) return conversations.run(chat);
    const chats = await chatsOf(chat.engine).list(chat.project);
    const { id, title } = pick(chats, printedChatsOf(chat).chats ?? chats, args);
    if (!chat.engine.interactive)
      return { text: `Continue "${plain(title)}" with \`cass run --resume ${id}\`.` };
    return { action: { type: 'open-chat', chat: id } };
  },
} satisfies Command;

function pick(chats: ChatSummary[], numbered: ChatSummary[], wanted: string): ChatSummary {
  const text = wanted.toLowerCase();
  const exact =
    chats.find(({ id, title }) => id === text || title.toLowerCase() === text) ?? numbered[Number(text) - 1];
  if (exact) return exact;
  const [only, ...others] = chats.filter(
    ({ id, title }) => id.startsWith(text) || title.toLowerCase().includes(text),
  );
  if (only && others.length === 0) return only;
  const problem = only ? `${others.length + 1} chats match` : 'No chat matches';
  throw new UserError(`${problem} "${wanted}". /conversations lists them with their numbers.`);
}
