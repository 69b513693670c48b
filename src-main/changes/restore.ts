import type { ChangeRange, Hunk, RestoreTarget } from '#shared/contract/changes.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Step } from '../workspace/checkpoints/step-file.ts';
import { isRegular, reversed, versionOf, type Transition } from '../workspace/checkpoints/version.ts';
import { splitLines } from '../workspace/lines.ts';
import { isInside } from '../workspace/paths.ts';
import { rewriteText } from '../workspace/text.ts';
import { recoverChat } from './checkpoints.ts';
import { textsOf } from './describe.ts';
import {
  checkpointsAfter,
  inverse,
  projectOf,
  redoable,
  stepsOf,
  undoable,
  type Checkpoint,
} from './history.ts';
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
      return planReversal(chat, restore);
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

/** Passes over steps that are already reverted, by hand or in the Changes pane. */
async function planUndo(chat: Chat): Promise<Plan> {
  const passed: string[] = [];
  for (const checkpoint of undoable(chat).reverse()) {
    const intent = await takingBack(chat, [checkpoint], `Undo: ${oneLine(checkpoint.label)}`, 'Undo');
    passed.push(checkpoint.step);
    const plan = await Plan.make(chat, { ...intent, mark: { kind: 'restore', undoes: passed } });
    if (plan.files.length > 0) return plan;
  }
  throw new UserError('There is nothing to undo. This chat has no file changes left.');
}

async function planReversal(chat: Chat, checkpoint: Checkpoint): Promise<Plan> {
  const { label, kind, isRedo, leftHead } = checkpoint;
  const redoes = kind === 'restore' && !isRedo;
  const undone = /^(?:Undo|Redo): (.*)/s.exec(label)?.[1];
  const verb = redoes ? 'Redo' : 'Undo';
  const subject = undone ?? (redoes ? `what "${oneLine(label)}" took back` : oneLine(label));
  const intent = await takingBack(chat, [checkpoint], `${verb}: ${subject}`, verb);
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
  let project = chat.project;
  for (const checkpoint of checkpoints) {
    const loaded = await stepsOf(chat, checkpoint);
    if (!loaded) throw expired(chat, checkpoint);
    steps.push(...loaded);
    project = projectOf(chat, checkpoint) ?? project;
  }
  const caveats = [...checkpoints, ...steps].flatMap((source) => source.caveats ?? []);
  const undoes = checkpoints.map(({ step }) => step);
  return { title, verb, project, steps: inverse(steps), caveats, mark: { kind: 'restore', undoes } };
}

function expired(chat: Chat, checkpoint: Checkpoint): UserError {
  const cause = projectOf(chat, checkpoint)
    ? 'is no longer in the checkpoint store. Choose a later point, and raise the store’s size in Settings to keep more'
    : 'happened in a worktree that was removed';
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
    project: chat.project,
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

async function withoutHunk(change: Transition, hunk: Hunk): Promise<Transition> {
  const { path, before, after } = change;
  const texts = await textsOf(change);
  if (!isRegular(before) || !isRegular(after) || texts.binary) return reversed(change);

  // An editor counts the emptiness after the last line ending as a line, so each line gets an ending first.
  const linesOf = (text: string | null): string[] => splitLines(`${text}\n`);
  const lines = linesOf(texts.after);
  const restored = linesOf(texts.before).slice(hunk.before.start - 1, hunk.before.end - 1);
  const joined = [
    ...lines.slice(0, hunk.after.start - 1),
    ...restored,
    ...lines.slice(hunk.after.end - 1),
  ].join('');
  const text = joined.replace(/\r?\n$/, '');
  const content = text === texts.before ? await before.load() : await rewriteText(await after.load(), text);
  return { path, before: after, after: versionOf(content, after.mode) };
}
