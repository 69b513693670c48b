import type { ChangeRange } from '#shared/contract/changes.ts';
import type { RecordOf } from '#shared/records/index.ts';
import { lastOf } from '#shared/views/calls.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { Step } from '../workspace/checkpoints/step-file.ts';
import { reversed } from '../workspace/checkpoints/version.ts';
import { sequelOf, storeOf } from './checkpoints.ts';

export type Checkpoint = RecordOf<'checkpoint'>;

/**
 * All of a chat's checkpoints in the order that they happened. Branches play no part: there is only one disk,
 * so the files at any record are the files of now, less every step since.
 */
export function checkpointsOf(chat: Chat): Checkpoint[] {
  return [...chat.log.records.values()].filter((record) => record.type === 'checkpoint');
}

/** The checkpoints that no restore has taken back. A restore that was itself taken back does not count. */
export function inEffect(chat: Chat): Checkpoint[] {
  const undone = new Set<string>();
  const standing: Checkpoint[] = [];
  for (const checkpoint of checkpointsOf(chat).reverse()) {
    if (undone.has(checkpoint.step)) continue;
    standing.push(checkpoint);
    for (const step of checkpoint.undoes ?? []) undone.add(step);
  }
  return standing.reverse();
}

export function undoable(chat: Chat): Checkpoint[] {
  return inEffect(chat).filter(({ kind, fileCount }) => kind !== 'restore' && fileCount > 0);
}

export function redoable(chat: Chat): Checkpoint | undefined {
  return inEffect(chat).findLast(({ kind, isRedo }) => kind === 'restore' && !isRedo);
}

/** The checkpoints of the chat's own folder after record `from`, up to and including `to`. */
export function checkpointsAfter(chat: Chat, from: string | null, to?: string): Checkpoint[] {
  const records = [...chat.log.records.values()];
  const end = (id: string): number => {
    const index = records.findIndex((record) => record.id === id);
    if (index < 0) throw new UserError(`This chat has no point "${id}". Choose one in the timeline.`);
    return index + 1;
  };
  return records
    .slice(from === null ? 0 : end(from), to === undefined ? undefined : end(to))
    .filter((record) => record.type === 'checkpoint')
    .filter(({ inOrigin }) => !inOrigin);
}

/** `backwards` when the range leads from a later moment to an earlier one. */
export function checkpointsIn(
  chat: Chat,
  range: ChangeRange,
): { checkpoints: Checkpoint[]; backwards?: boolean } {
  switch (range.kind) {
    case 'chat':
      return { checkpoints: checkpointsAfter(chat, null) };
    case 'turn':
      return { checkpoints: checkpointsAfter(chat, lastOf(chat.branch, 'user')?.id ?? null) };
    case 'since':
      return { checkpoints: checkpointsAfter(chat, range.record) };
    case 'between': {
      const checkpoints = checkpointsAfter(chat, range.from, range.to);
      if (checkpoints.length > 0) return { checkpoints };
      return { checkpoints: checkpointsAfter(chat, range.to, range.from), backwards: true };
    }
  }
}

/** The folder that a step changes. */
export function projectOf({ project }: Chat, { inOrigin }: Pick<Checkpoint, 'inOrigin'>): Project {
  return inOrigin ? project.origin : project;
}

/** Null when the checkpoint is no longer in the store, or was made in a worktree that is gone. */
export async function stepsOf(chat: Chat, checkpoint: Checkpoint): Promise<Step[] | null> {
  if (checkpoint.fileCount === 0) return [];
  const { journal } = storeOf(projectOf(chat, checkpoint));
  const step = await journal.read(checkpoint.step);
  if (!step) return null;
  const sequel = checkpoint.kind === 'edit' && (await journal.read(sequelOf(checkpoint.step)));
  return sequel ? [step, sequel] : [step];
}

/** The steps that take `steps` back, in the order to apply them. */
export function inverse(steps: Step[]): Step[] {
  return steps.toReversed().map((step) => ({
    ...step,
    changes: step.changes.toReversed().map(reversed),
    madeFolders: step.removedFolders,
    removedFolders: step.madeFolders,
  }));
}
