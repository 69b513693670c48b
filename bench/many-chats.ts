import { readFileSync, writeFileSync } from 'node:fs';
import { cass, chatFileOf } from './agent.ts';
import { makeLongChat, TURN_PROMPT } from './long-chat.ts';
import type { Stage } from './stage.ts';

/** Saves `count` chats of ten turns. All but the first start with "Mend fault N." */
export async function makeManyChats(stage: Stage, count: number): Promise<void> {
  const id = await makeLongChat(stage, cass, 10);
  const file = chatFileOf(stage, id);
  const log = readFileSync(file, 'utf8');
  for (let copy = 1; copy < count; copy++) {
    const text = log.replace(id, `copy-${copy}`).replace(TURN_PROMPT, `Mend fault ${copy}.`);
    writeFileSync(file.replace(id, `copy-${copy}`), text);
  }
}
