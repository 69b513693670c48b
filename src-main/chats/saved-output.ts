import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clip } from '../core/clip.ts';
import { hashOf } from '../core/ids.ts';
import { redactKeys } from '../settings/keys.ts';
import type { Chat } from './chat.ts';

/** Saves text where the model may read it in any mode, and returns the path. */
export async function saveOutput(chat: Chat, text: string): Promise<string> {
  const folder = chat.top.outputFolder;
  const path = join(folder, `${hashOf(text).slice(0, 12)}.txt`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(path, redactKeys(chat.engine, text), { mode: 0o600 });
  return path;
}

/** Cuts long text to its head and tail, and tells the model where the rest is. */
export async function clipAndSave(
  chat: Chat,
  text: string,
  limit: number,
  savedAt?: string,
): Promise<string> {
  if (text.length <= limit) return text;
  const path = savedAt ?? (await saveOutput(chat, text));
  return clip(text, limit, `The whole text is in ${path}: grep it, or read a range.`);
}
