import { chatsOf } from '../chats/open-chats.ts';
import type { Command } from './command.ts';

export default {
  name: 'new',
  aliases: ['clear'],
  summary: 'Start another chat, and keep this one',
  run({ engine, project, options }) {
    const { id } = chatsOf(engine).create(project, { options: { ...options, plan: false } });
    if (!engine.interactive) return { text: 'Each run without `--resume` starts a new chat.' };
    return { action: { type: 'open-chat', chat: id } };
  },
} satisfies Command;
