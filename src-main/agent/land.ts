import { join } from 'node:path';
import { count } from '#shared/words.ts';
import { writeChange } from '../changes/checkpoints.ts';
import type { Chat } from '../chats/chat.ts';
import { hooksPath } from '../hooks/config.ts';
import { runHooks } from '../hooks/run.ts';
import { newErrors } from '../lsp/after-edit.ts';
import { ensureCassFolder } from '../settings/project-files.ts';
import { readWhole } from '../workspace/files.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import type { ComposedCall, Landing } from './change-report.ts';
import type { FileChange } from './draft.ts';

/** Writes what was accepted and runs the hooks, under one checkpoint. Language servers then check the result. */
export async function land(
  chat: Chat,
  files: FileChange[],
  calls: ComposedCall[],
  signal: AbortSignal,
): Promise<Landing> {
  const { project } = chat;
  const landing: Landing = { written: files, feedback: [] };
  const [first] = files;
  if (!first) return landing;
  project.assertPresent();

  const hook = async (): Promise<void> => {
    const accepted = new Set(files.map(({ path }) => path));
    const uses = calls.flatMap(({ tool, paths }) =>
      paths.filter((path) => accepted.has(path)).map((path) => ({ path, tool })),
    );
    landing.feedback.push(await runHooks(chat, uses, signal));
    const reread = files.map(async (file) => ({
      ...file,
      after: await readWhole(file.path).catch(() => file.after),
    }));
    landing.written = await Promise.all(reread);
  };
  for (const owner of new Set([project, project.origin])) {
    if (files.some(({ path }) => isInside(join(owner.root, '.cass'), path))) ensureCassFolder(owner);
  }
  const label = `Edit ${files.length === 1 ? displayPath(project.root, first.path) : count(files.length, 'file')}`;
  await writeChange(chat, { label, files }, hooksPath(project) ? hook : undefined, signal);
  landing.feedback.push(await newErrors(chat, landing.written, signal));
  return landing;
}
