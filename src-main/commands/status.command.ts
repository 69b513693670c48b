import { statusOf } from '#shared/views/chat-view.ts';
import { measureContext } from '../agent/measure.ts';
import type { Chat } from '../chats/chat.ts';
import { messageOf } from '../core/errors.ts';
import { usageStatus } from '../usage/report.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

export default {
  name: 'status',
  summary: "Show this chat's model, mode, context and usage",
  async run(chat) {
    const { id, log, live, options, project } = chat;
    const rows = [
      ['Id', id],
      ['State', statusOf(live)],
      ['Folder', project.root],
      ['Mode', options.plan ? `plan (${options.mode} afterwards)` : options.mode],
      ...(await modelRows(chat).catch((error: unknown) => [['Model', messageOf(error)]])),
      ...(await usageStatus(chat)),
      ['Records', String(log.records.size)],
    ];
    return {
      text: table(
        ['Chat', plain(log.title)],
        rows.map((cells) => cells.map(plain)),
      ),
    };
  },
} satisfies Command;

async function modelRows(chat: Chat): Promise<string[][]> {
  const { model, used, window } = await measureContext(chat);
  const tokens = (amount: number): string => amount.toLocaleString('en-US');
  return [
    ['Model', model.ref],
    ['Effort', model.efforts.length > 0 ? chat.options.effort : 'not supported'],
    ['Context', `about ${tokens(used)} of ${tokens(window)} tokens`],
  ];
}
