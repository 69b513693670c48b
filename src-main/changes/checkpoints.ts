import { rm } from 'node:fs/promises';
import type { Chat } from '../chats/chat.ts';
import { newId } from '../core/ids.ts';
import type { Project } from '../core/project.ts';
import { writeAtomically } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';

export interface Change {
  label: string;
  files: { path: string; before: Buffer | null; after: Buffer | null }[];
}

export function prepareCheckpoints(_project: Project): void {}

export async function writeChange(
  chat: Chat,
  { label, files }: Change,
  afterwards?: () => Promise<void>,
  _signal?: AbortSignal,
): Promise<void> {
  for (const { path, after } of files) await (after ? writeAtomically(path, after) : rm(path));
  const paths = files.map(({ path }) => displayPath(chat.project.root, path));
  chat.top.append({ type: 'checkpoint', step: newId(), kind: 'edit', label, fileCount: files.length, paths });
  await afterwards?.();
}

export function trackChanges<Result>(
  _chat: Chat,
  _label: string,
  run: () => Promise<Result>,
  _signal?: AbortSignal,
): Promise<Result> {
  return run();
}
