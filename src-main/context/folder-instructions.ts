import { dirname } from 'node:path';
import { contextOf } from '#shared/views/context.ts';
import type { Chat } from '../chats/chat.ts';
import { perOwner } from '../core/owner.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import { AGENT_FILES, loadInstructionFile } from './instructions.ts';
import { findFile } from './prose-files.ts';

/** Each folder is listed once per chat. */
const filesByFolder = perOwner((_chat: Chat) => new Map<string, string | undefined>());

/** Gives the model a subfolder's instructions when it first works there, and again if compaction took them away. `paths` are real. */
export async function briefOnFolders(chat: Chat, paths: string[]): Promise<void> {
  for (const file of new Set(paths.flatMap((path) => instructionFilesAbove(chat, path)))) {
    const title = `Instructions in ${displayPath(chat.project.root, file)}`;
    const known = contextOf(chat.branch).exchanges.some(
      ({ message: { record } }) => record.type === 'briefing' && record.title === title,
    );
    if (known) continue;
    const { text, warning } = await loadInstructionFile(chat.project, file);
    if (warning) chat.warnOnce(warning);
    if (text) chat.append({ type: 'briefing', title, text });
  }
}

function instructionFilesAbove(chat: Chat, path: string): string[] {
  const { root } = chat.project;
  const cache = filesByFolder(chat);
  const files: string[] = [];
  for (let folder = path; folder !== root && isInside(root, folder); folder = dirname(folder)) {
    if (!cache.has(folder)) cache.set(folder, findFile(folder, AGENT_FILES));
    const file = cache.get(folder);
    // A dependency's notes to its own contributors are not the user's instructions.
    if (file && !/[/\\]node_modules[/\\]/.test(file.slice(root.length))) files.unshift(file);
  }
  return files;
}
