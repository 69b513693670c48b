import { constants } from 'node:fs';
import type { BodyOf } from '#shared/records/index.ts';
import { oneLine } from '#shared/words.ts';
import { CLOSING, type Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { messageOf } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { preferencesOf } from '../settings/preferences.ts';
import type { Recorded } from '../workspace/checkpoints/recorder.ts';
import { CheckpointStore } from '../workspace/checkpoints/store.ts';
import { versionOf, type Transition } from '../workspace/checkpoints/version.ts';
import { statPath } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';

const PATHS_IN_RECORD = 8;
/** A shorter wait would only flicker. */
const SHOW_WAIT_AFTER_MS = 150;

export interface Change {
  label: string;
  /** Paths are real. */
  files: { path: string; before: Buffer | null; after: Buffer | null }[];
}

type Mark = Omit<BodyOf<'checkpoint'>, 'type' | 'fileCount' | 'paths'>;

export const storeOf = perOwner((project: Project) => {
  const { engine } = project;
  const store = new CheckpointStore(project, () => preferencesOf(engine).checkpointStoreMb * 2 ** 20);
  project.onClose(async () => {
    // A command that quitting cuts short still gets its checkpoint.
    const chats = chatsOf(engine).all.filter((chat) => chat.project === project);
    await Promise.all(chats.map((chat) => chat.cancel(CLOSING)));
    await store.close();
  });
  return store;
});

/** What hooks did after an edit is a step of its own, which belongs to the edit's checkpoint. */
export function sequelOf(step: string): string {
  return `${step}-hooks`;
}

/** Recovers from a crash, and starts the baseline in the background. Whoever needs either reports a failure. */
export function prepareCheckpoints(project: Project, withBaseline = true): void {
  const store = storeOf(project);
  store.recover().catch(() => {});
  if (withBaseline) store.baseline().catch(() => {});
}

/** Writes all of the files or none. What `afterwards` changes is part of the same checkpoint. */
export async function writeChange(
  chat: Chat,
  { label, files }: Change,
  afterwards?: () => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  await recoverChat(chat, signal);
  const id = newId();
  const changes = files.map(({ path, before, after }): Transition => {
    const mode = (before && statPath(path)?.mode) ?? constants.S_IFREG | (0o666 & ~process.umask());
    return { path, before: before && versionOf(before, mode), after: after && versionOf(after, mode) };
  });
  const paths = files.map(({ path }) => path);
  const finish = afterwards && (await startRecording(chat, sequelOf(id), `Hooks after ${label}`, signal));
  try {
    await storeOf(chat.project).write({ id, changes, madeFolders: [], removedFolders: [], caveats: [] }, () =>
      markCheckpoint(chat, { step: id, kind: 'edit', label }, paths),
    );
    await afterwards?.();
  } finally {
    if (finish && (await finish()).paths.length > 0) announceChanges(chat);
  }
}

/** Runs something with unknown effects, and records what it did to the files, even if it fails. */
export async function trackChanges<Result>(
  chat: Chat,
  description: string,
  run: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  await recoverChat(chat, signal);
  const step = newId();
  const label = oneLine(description, 200);
  const finish = await startRecording(chat, step, label, signal);
  try {
    return await run();
  } finally {
    const { paths, caveats } = await finish();
    const news = paths.length > 0 ? caveats : caveats.filter((caveat) => !isLastCaveat(chat, caveat));
    if (paths.length > 0 || news.length > 0) {
      const mark: Mark = { step, kind: 'command', label };
      markCheckpoint(chat, news.length > 0 ? { ...mark, caveats: news } : mark, paths);
    }
  }
}

const recoveryOf = perOwner((_chat: Chat) => ({ done: false }));

/**
 * Takes back a write that Cass died in, and gives a command that it died under a checkpoint. Call this before
 * reading or adding to a chat's steps.
 */
export async function recoverChat({ top: chat }: Chat, signal?: AbortSignal): Promise<void> {
  const check = recoveryOf(chat);
  if (check.done) return;
  const store = storeOf(chat.project);
  await store.recover();
  await storeOf(chat.project.origin).recover();
  if (chat.branch.some((record) => record.type === 'result' && record.status === 'interrupted')) {
    await waitVisibly(
      chat,
      store.baseline().catch(() => {}),
      signal,
    );
  }
  check.done = true;
  const orphan = store.takeOrphan(chat.id);
  if (!orphan || orphan.paths.length === 0) return;
  const caveats = [
    ...orphan.caveats,
    'Cass ended while this ran, so changes made soon after may be included.',
  ];
  markCheckpoint(chat, { step: orphan.id, kind: 'command', label: orphan.label, caveats }, orphan.paths);
}

export function markCheckpoint(chat: Chat, mark: Mark, paths: string[], root = chat.project.root): void {
  const shown = paths.slice(0, PATHS_IN_RECORD).map((path) => displayPath(root, path));
  chat.top.append({ type: 'checkpoint', ...mark, fileCount: paths.length, paths: shown });
  announceChanges(chat);
}

function announceChanges({ engine, top }: Chat): void {
  for (const request of ['changes.list', 'changes.file', 'worktree.status'] as const) {
    engine.invalidate(request, top.id);
  }
}

function isLastCaveat({ top }: Chat, caveat: string): boolean {
  const last = top.branch.findLast((record) => record.type === 'checkpoint' && record.caveats);
  return (last?.type === 'checkpoint' && last.caveats?.includes(caveat)) ?? false;
}

/** A command runs even when it cannot be covered, since it may be what frees the disk. The chat then says so. */
async function startRecording(
  chat: Chat,
  id: string,
  label: string,
  signal?: AbortSignal,
): Promise<() => Promise<Recorded>> {
  const store = storeOf(chat.project);
  const uncovered = (error: unknown): Recorded => {
    const cause = messageOf(error).replace(/\.$/, '');
    return { paths: [], bytes: 0, caveats: [`What commands change here cannot be undone: ${cause}.`] };
  };
  try {
    const finish = await store.record(
      { id, chat: chat.top.id, label },
      await waitVisibly(chat, store.baseline(), signal),
    );
    return () => finish().catch(uncovered);
  } catch (error) {
    signal?.throwIfAborted();
    return () => Promise.resolve(uncovered(error));
  }
}

async function waitVisibly<Value>(chat: Chat, work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  const activity = { label: 'Taking the first checkpoint of this project' };
  const timer = setTimeout(() => chat.top.update({ activity }), SHOW_WAIT_AFTER_MS);
  let onAbort = (): void => {};
  try {
    return await new Promise<Value>((resolve, reject) => {
      onAbort = () => reject(signal?.reason as Error);
      work.then(resolve, reject);
      if (signal?.aborted) onAbort();
      signal?.addEventListener('abort', onAbort);
    });
  } finally {
    signal?.removeEventListener('abort', onAbort);
    clearTimeout(timer);
    if (chat.top.live.activity === activity) chat.top.update({ activity: null });
  }
}
