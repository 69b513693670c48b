import { constants } from 'node:fs';
import { oneLine } from '#shared/words.ts';
import { CLOSING, type Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { messageOf } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { preferencesOf } from '../settings/preferences.ts';
import type { Recorded } from '../workspace/checkpoints/recorder.ts';
import type { Begun } from '../workspace/checkpoints/command-log.ts';
import type { Mark } from '../workspace/checkpoints/step-file.ts';
import { CheckpointStore, type Recording } from '../workspace/checkpoints/store.ts';
import { versionOf, type Transition } from '../workspace/checkpoints/version.ts';
import { statPath } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';
import { jobsOf, type Job } from '../workspace/processes/jobs.ts';

const PATHS_IN_RECORD = 8;
/** A shorter wait would only flicker. */
const SHOW_WAIT_AFTER_MS = 150;

export interface Change {
  label: string;
  /** Paths are real. `mode` is for a file that does not exist yet, such as one that is moved. */
  files: { path: string; before: Buffer | null; after: Buffer | null; mode?: number }[];
}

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
  const changes = files.map(({ path, before, after, mode: given }): Transition => {
    const mode = (before && statPath(path)?.mode) ?? given ?? constants.S_IFREG | (0o666 & ~process.umask());
    return { path, before: before && versionOf(before, mode), after: after && versionOf(after, mode) };
  });
  const paths = files.map(({ path }) => path);
  const owner = { chat: chat.top.id, mark: { kind: 'edit' as const, label } };
  const hooks = afterwards && (await startRecording(chat, { id: sequelOf(id) }, signal));
  try {
    const step = { id, owner, changes, madeFolders: [], removedFolders: [], caveats: [] };
    await storeOf(chat.project).write(step, () => markCheckpoint(chat, id, owner.mark, paths));
    await afterwards?.();
  } finally {
    if (hooks && (await hooks.save()).paths.length > 0) announceChanges(chat);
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
  const label = oneLine(description, 200);
  const command = await trackCommand(chat, label, false, signal);
  const earlier = new Set(jobsOf(chat.project).list());
  try {
    return await run();
  } finally {
    const job = jobsOf(chat.project)
      .list()
      .find((one) => !earlier.has(one) && one.chat === chat.top.id);
    // The job's recording starts before the command's ends, so that no write falls between them.
    const rest = job && (await trackCommand(chat, `${label} (in the background)`, true));
    await command.save();
    if (rest) void followJob(chat.top, job, rest);
  }
}

/** A job that ends within its turn gets a step. One that goes on, like a server, must not claim the user's edits. */
async function followJob(chat: Chat, job: Job, recording: Recording): Promise<void> {
  const ended = await Promise.race([job.running.ended.then(() => true), chat.whenDone().then(() => false)]);
  const endedByItself = ended && job.running.exitCode !== null;
  await (endedByItself ? recording.save() : recording.forget());
}

async function trackCommand(
  chat: Chat,
  label: string,
  isJob: boolean,
  signal?: AbortSignal,
): Promise<Recording> {
  const [id, mark] = [newId(), { kind: 'command' as const, label }];
  const recording = await startRecording(chat, { id, isJob, owner: { chat: chat.top.id, mark } }, signal);
  return {
    ...recording,
    async save() {
      const recorded = await recording.save();
      const { paths, caveats } = recorded;
      const news = paths.length > 0 ? caveats : caveats.filter((caveat) => !isLastCaveat(chat, caveat));
      if (news.length > 0) markCheckpoint(chat, id, { ...mark, caveats: news }, paths);
      else if (paths.length > 0) markCheckpoint(chat, id, mark, paths);
      return recorded;
    },
  };
}

const recoveryOf = perOwner((_chat: Chat) => ({ done: false }));

/**
 * Takes back a write that Cass died in, and records the steps that it died before recording. Call this before
 * reading or adding to a chat's steps.
 */
export async function recoverChat({ top: chat }: Chat, signal?: AbortSignal): Promise<void> {
  const recovery = recoveryOf(chat);
  if (recovery.done) return;
  if (chat.branch.some((record) => record.type === 'result' && record.status === 'interrupted')) {
    // Taking the baseline also finds what an interrupted command changed.
    const baseline = storeOf(chat.project).baseline();
    await waitVisibly(
      chat,
      baseline.catch(() => {}),
      signal,
    );
  }

  const unrecorded: (() => void)[] = [];
  const recorded = new Set(
    [...chat.log.records.values()].map((one) => one.type === 'checkpoint' && one.step),
  );
  for (const project of new Set([chat.project, chat.project.origin])) {
    const store = storeOf(project);
    await store.recover();
    const ids = await store.journal.idsOwnedBy(chat.id);
    for (const id of ids.slice(ids.findLastIndex((one) => recorded.has(one)) + 1)) {
      const { owner, changes = [] } = (await store.journal.read(id)) ?? {};
      const paths = [...new Set(changes.map(({ path }) => path))];
      if (owner) unrecorded.push(() => markCheckpoint(chat, id, owner.mark, paths, project.root));
    }
  }
  if (recovery.done) return;
  recovery.done = true;
  for (const record of unrecorded) record();
}

export function markCheckpoint(
  chat: Chat,
  step: string,
  mark: Mark,
  paths: string[],
  root = chat.project.root,
): void {
  const shown = paths.slice(0, PATHS_IN_RECORD).map((path) => displayPath(root, path));
  chat.top.append({ type: 'checkpoint', step, ...mark, fileCount: paths.length, paths: shown });
  announceChanges(chat);
}

function announceChanges({ engine, top }: Chat): void {
  for (const request of ['changes.list', 'changes.file', 'worktree.status'] as const) {
    engine.invalidate(request, top.id);
  }
}

/** A warning holds until a command is covered again, and is not repeated meanwhile. */
function isLastCaveat({ top }: Chat, caveat: string): boolean {
  const last = top.branch.findLast((record) => record.type === 'checkpoint' && record.kind === 'command');
  return (last?.type === 'checkpoint' && last.caveats?.includes(caveat)) ?? false;
}

/** A command runs even when it cannot be covered, since it may be what frees the disk. The chat then says so. */
async function startRecording(chat: Chat, command: Begun, signal?: AbortSignal): Promise<Recording> {
  const store = storeOf(chat.project);
  const uncovered = (error: unknown): Recorded => {
    const cause = messageOf(error).replace(/\.$/, '');
    return { paths: [], bytes: 0, caveats: [`What commands change here cannot be undone: ${cause}.`] };
  };
  try {
    const recording = await store.record(command, await waitVisibly(chat, store.baseline(), signal));
    return {
      save: () => recording.save().catch(uncovered),
      forget: () => recording.forget().catch(() => {}),
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { save: () => Promise.resolve(uncovered(error)), forget: () => Promise.resolve() };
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
