import type { ChangeList, ChangeRange, ChangeSummary } from '#shared/contract/changes.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { pacer } from '../core/pace.ts';
import { findRepository } from '../workspace/checkpoints/repository.ts';
import type { Step } from '../workspace/checkpoints/step-file.ts';
import { reversed, same, type Transition } from '../workspace/checkpoints/version.ts';
import { displayPath } from '../workspace/paths.ts';
import { recoverChat, storeOf } from './checkpoints.ts';
import { byPath, describeFiles, kindOf } from './describe.ts';
import { checkpointsIn, inEffect, inverse, redoable, stepsOf, undoable, type Checkpoint } from './history.ts';
import { chainsOf, replay } from './replay.ts';

export interface NetDiff {
  changes: Transition[];
  summary: ChangeSummary;
  caveats: string[];
}

export async function listChanges(chat: Chat, range: ChangeRange): Promise<ChangeList> {
  await recoverChat(chat);
  const { checkpoints, backwards } = checkpointsIn(chat, range);
  const { changes, summary, caveats } = await netDiff(chat, checkpoints, backwards);
  return {
    files: await describeFiles(chat.project, changes),
    summary,
    caveats,
    canUndo: undoable(chat).length > 0,
    canRedo: redoable(chat) !== undefined,
    canCommit: findRepository(chat.project.root) !== undefined,
  };
}

export async function netDiff(chat: Chat, checkpoints: Checkpoint[], backwards = false): Promise<NetDiff> {
  const { steps, own, caveats } = await loadSteps(chat, checkpoints, backwards);
  const changes: Transition[] = [];
  const pause = pacer();
  for (const chain of chainsOf(steps.flatMap((step) => step.changes)).values()) {
    await pause();
    changes.push(...(await netOf(chain)));
  }
  const standing = storeOf(chat.project).leftOut;
  return {
    changes: changes.sort(byPath),
    summary: summarise(changes, own),
    caveats: [...new Set([...caveats, ...standing])],
  };
}

/** The net change to the file that the user knows as `path`, the transitions behind it, and their steps. */
export async function netChangeOf(
  chat: Chat,
  range: ChangeRange,
  path: string,
): Promise<{ change: Transition; chain: Transition[]; steps: Step[] }> {
  const { checkpoints, backwards } = checkpointsIn(chat, range);
  const { steps } = await loadSteps(chat, checkpoints, backwards);
  const all = steps.flatMap((step) => step.changes);
  const [chain = []] = chainsOf(
    all.filter((one) => displayPath(chat.project.root, one.path) === path),
  ).values();
  const [change] = await netOf(chain);
  if (!change) throw new UserError(`${path} has no changes here any more. Choose a file from the list.`);
  return { change, chain, steps };
}

/** Works back from the newest version, so that what the user edited between two steps is on both sides. */
async function netOf(chain: Transition[]): Promise<Transition[]> {
  const last = chain.at(-1);
  if (!last) return [];
  const { result: before } = await replay(last.after, chain.toReversed().map(reversed));
  return same(before, last.after) ? [] : [{ ...last, before }];
}

/** `own` leaves out restores, and the steps that they took back. */
async function loadSteps(
  chat: Chat,
  checkpoints: Checkpoint[],
  backwards = false,
): Promise<{ steps: Step[]; own: Step[]; caveats: string[] }> {
  const standing = new Set(inEffect(chat));
  const steps: Step[] = [];
  const own: Step[] = [];
  const caveats: string[] = [];
  for (const checkpoint of checkpoints) {
    const loaded = await stepsOf(chat, checkpoint);
    if (!loaded) caveats.push('Some older changes are no longer in the checkpoint store, and are not shown.');
    steps.push(...(loaded ?? []));
    if (checkpoint.kind === 'restore' || !standing.has(checkpoint)) continue;
    own.push(...(loaded ?? []));
    caveats.push(...(checkpoint.caveats ?? []), ...(loaded ?? []).flatMap((step) => step.caveats));
  }
  return backwards ? { steps: inverse(steps), own: [], caveats } : { steps, own, caveats };
}

function summarise(net: Transition[], steps: Step[]): ChangeSummary {
  const paths = new Set(net.map(({ path }) => path));
  const stepped = steps.flatMap((step) => step.changes).filter(({ path }) => paths.has(path));
  for (const { path } of stepped) paths.delete(path);
  // A file that only a restore changed counts once.
  const changes = [...stepped, ...net.filter(({ path }) => paths.has(path))];

  const kinds = { created: 0, modified: 0, deleted: 0 };
  for (const change of changes) kinds[kindOf(change)]++;
  const parts = Object.entries(kinds).flatMap(([kind, amount]) =>
    amount > 0 ? [count(amount, kind, kind)] : [],
  );
  const text =
    net.length === 0
      ? 'No changes'
      : `${count(changes.length, 'change')} across ${count(net.length, 'file')} (${parts.join(', ')})`;
  return { ...kinds, changes: changes.length, files: net.length, text };
}
