import { join } from 'node:path';
import { count } from '#shared/words.ts';
import { writeChange } from '../changes/checkpoints.ts';
import type { Chat } from '../chats/chat.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import type { ComposedCall, Landing } from './change-report.ts';
import type { FileChange } from './draft.ts';

/** Writes what was accepted, under one checkpoint. */
export async function land(
  chat: Chat,
  files: FileChange[],
  _calls: ComposedCall[],
  signal: AbortSignal,
): Promise<Landing> {
  const [first] = files;
  if (!first) return { written: [], feedback: [] };
  const label = `Edit ${files.length === 1 ? displayPath(chat.project.root, first.path) : count(files.length, 'file')}`;
  if (files.some(({ path }) => isInside(join(chat.project.root, '.cass'), path)))
    ensureCassFolder(chat.project);
  await writeChange(chat, { label, files }, undefined, signal);
  return { written: files, feedback: [] };
}
