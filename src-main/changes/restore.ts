import type { ChangeRange, Hunk, RestoreTarget } from '#shared/contract/changes.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Step } from '../workspace/checkpoints/step-file.ts';
import { reversed, type Transition, type Version } from '../workspace/checkpoints/version.ts';
import { isInside } from '../workspace/paths.ts';
import { recoverChat } from './checkpoints.ts';
import { checkpointsAfter, inverse, redoable, stepsOf, undoable, type Checkpoint } from './history.ts';
import { withoutHunk } from './hunk.ts';
import { netChangeOf } from './net-diff.ts';
import { Plan, type Intent } from './plan.ts';

/** Gives the id of a plan to preview. Nothing is written. */
export async function planRestore(chat: Chat, target: RestoreTarget): Promise<string> {
  await recoverChat(chat);
  return (await makePlan(chat, target)).id;
}

async function makePlan(chat: Chat, target: RestoreTarget): Promise<Plan> {
  switch (target.kind) {
    case 'undo':
      return planUndo(chat);
    case 'redo': {
      const restore = redoable(chat);
      if (!restore) throw new UserError('There is nothing to redo. /redo reverses an undo or a restore.');
      // A redo that returns to another branch leaves this one's work behind, as switching to it would.
      return planReversal(chat, restore, restore.leftHead ? checkpointsAfter(chat, restore.id) : []);
    }
    case 'checkpoint': {
      const record = chat.log.records.get(target.record);
      if (record?.type !== 'checkpoint')
        throw new UserError('That is no checkpoint. Choose one in the timeline.');
      return planReversal(chat, record);
    }
    case 'record': {
      const title = target.record === null ? 'Restore to the start of the chat' : 'Restore to this point';
      const intent = await takingBack(chat, checkpointsAfter(chat, target.record), title, 'Restore');
      return Plan.make(chat, { ...intent, head: target.moveHead ? target.record : undefined });
    }
  }
}

/** Passes over files and steps that are already reverted, by hand or in the Changes pane. */
async function planUndo(chat: Chat): Promise<Plan> {
  const checkpoints = undoable(chat);
  const passed: string[] = [];
  let found: Promise<Map<string, number>> | undefined;
  for (const [index, checkpoint] of [...checkpoints.entries()].reverse()) {
    const intent = await takingBack(chat, [checkpoint], `Undo: ${oneLine(checkpoint.label)}`, 'Undo');
    passed.push(checkpoint.step);
    const plan = await Plan.make(chat, {
      ...intent,
      mark: { ...intent.mark, undoes: passed },
      async isDone(path, current) {
        found ??= versionsFound(chat, checkpoints);
        return ((await found).get(keyOf(path, current)) ?? index) < index;
      },
    });
    if (plan.files.length > 0) return plan;
  }
  throw new UserError('There is nothing to undo. This chat has no file changes left.');
}

/** For each version of a file, the index of the first checkpoint that started from it. */
async function versionsFound(chat: Chat, checkpoints: Checkpoint[]): Promise<Map<string, number>> {
  const found = new Map<string, number>();
  for (const [index, checkpoint] of [...checkpoints.entries()].reverse()) {
    const steps = (await stepsOf(chat, checkpoint)) ?? [];
    for (const { path, before } of steps.flatMap((step) => step.changes))
      found.set(keyOf(path, before), index);
  }
  return found;
}

function keyOf(path: string, version: Version | null): string {
  return `${version?.hash}:${version?.mode}:${path}`;
}

async function planReversal(chat: Chat, checkpoint: Checkpoint, later: Checkpoint[] = []): Promise<Plan> {
  const { label, kind, isRedo, leftHead } = checkpoint;
  const redoes = kind === 'restore' && !isRedo;
  const undone = /^(?:Undo|Redo): (.*)/s.exec(label)?.[1];
  const verb = redoes ? 'Redo' : 'Undo';
  const subject = undone ?? (redoes ? `what "${oneLine(label)}" took back` : oneLine(label));
  const intent = await takingBack(chat, [checkpoint, ...later], `${verb}: ${subject}`, verb);
  return Plan.make(chat, {
    ...intent,
    mark: { ...intent.mark, isRedo: redoes || undefined },
    head: leftHead,
  });
}

async function takingBack(
  chat: Chat,
  checkpoints: Checkpoint[],
  title: string,
  verb: string,
): Promise<Intent> {
  const steps: Step[] = [];
  for (const checkpoint of checkpoints) {
    const loaded = await stepsOf(chat, checkpoint);
    if (!loaded) throw expired(chat, checkpoint);
    steps.push(...loaded);
  }
  const caveats = [...checkpoints, ...steps].flatMap((source) => source.caveats ?? []);
  const undoes = checkpoints.map(({ step }) => step);
  // A checkpoint of the user's own folder is only ever taken back alone.
  const inOrigin = checkpoints[0]?.inOrigin;
  return { title, verb, steps: inverse(steps), caveats, mark: { kind: 'restore', undoes, inOrigin } };
}

function expired(chat: Chat, checkpoint: Checkpoint): UserError {
  const cause =
    chat.log.header.worktree && chat.project === chat.project.origin && !checkpoint.inOrigin
      ? 'happened in a worktree that was removed'
      : 'is no longer in the checkpoint store. Choose a later point, and raise the store’s size in Settings to keep more';
  return new UserError(`"${oneLine(checkpoint.label)}" ${cause}.`);
}

/** Names the texts that a hunk's line numbers refer to. */
export function versionTag({ before, after }: Transition): string {
  return `${before?.hash}:${after?.hash}`;
}

/** Writes at once, unless there is a conflict. Then it gives a plan to preview. */
export async function revert(
  chat: Chat,
  range: ChangeRange,
  path: string,
  part?: { version: string; hunk: Hunk },
): Promise<{ plan?: string }> {
  const { change, chain, steps } = await netChangeOf(chat, range, path);
  if (part && part.version !== versionTag(change)) {
    throw new UserError(`${path} has changed since its diff was shown. Look at it again, then retry.`);
  }
  const changes = part ? [await withoutHunk(change, part.hunk)] : chain.toReversed().map(reversed);
  const removedFolders = steps
    .flatMap((step) => step.madeFolders)
    .filter((folder) => isInside(folder, change.path));
  const plan = await Plan.make(chat, {
    title: `Revert ${part ? 'part of ' : ''}${path}`,
    verb: 'Revert',
    steps: [{ changes, madeFolders: [], removedFolders }],
    caveats: [],
    mark: { kind: 'restore' },
  });
  if (plan.conflicts.length > 0) return { plan: plan.id };
  if (plan.files.length === 0)
    throw new UserError(`${path} no longer has that change, so nothing was written.`);
  await plan.apply([]);
  return {};
}
