import { chatsOf } from '../../chats/open-chats.ts';
import type { Engine } from '../../core/engine.ts';
import { projectAt } from '../../core/project.ts';
import type { Invocation } from '../arguments.ts';
import { printAnswer, printProgress } from './terminal.ts';

export async function listChats(engine: Engine, { folder, json }: Invocation): Promise<number> {
  const project = projectAt(engine, folder ?? process.cwd());
  const chats = await chatsOf(engine).list(project);
  // Swedish writes dates as ISO does, and in local time.
  const time = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' });
  for (const chat of chats) {
    printAnswer(json ? JSON.stringify(chat) : `${chat.id}  ${time.format(chat.updatedAt)}  ${chat.title}`);
  }
  printProgress(
    chats.length > 0 ? 'Open one with: cass --resume ID' : `There are no chats in ${project.root}.`,
  );
  return 0;
}
