import type { ChangedFile, RestoreTarget } from '#shared/contract/changes.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { fenced } from '../chats/export.ts';
import { pacer } from '../core/pace.ts';
import type { Project } from '../core/project.ts';
import type { Transition } from '../workspace/checkpoints/version.ts';
import { unifiedDiff } from '../workspace/diff.ts';
import { displayPath } from '../workspace/paths.ts';
import type { ViewAction } from '#shared/actions.ts';
import { describeFiles } from './describe.ts';
import { findPlan } from './plan.ts';
import { planRestore } from './restore.ts';

/** What is printed is stored in the chat too. */
const DIFF_CHARACTERS = 400_000;
const FILES_LISTED = 200;

export async function patchOf(
  project: Project,
  changes: Transition[],
  limit = DIFF_CHARACTERS,
): Promise<string> {
  let patch = '';
  const pause = pacer();
  for (const { path, before, after } of changes) {
    await pause();
    const name = displayPath(project.root, path);
    patch += await unifiedDiff(name, before && (await before.load()), after && (await after.load()));
    if (patch.length > limit)
      return `${patch.slice(0, limit)}\n… cut short. The Changes pane shows all of it.\n`;
  }
  return patch;
}

/** Markdown: the files, their unified diff, and what is not covered. */
export async function printChanges(
  project: Project,
  changes: Transition[],
  caveats: string[],
): Promise<string> {
  const files = (await describeFiles(project, changes)).slice(0, FILES_LISTED).map(printFile);
  if (changes.length > FILES_LISTED) files.push(`and ${count(changes.length - FILES_LISTED, 'more file')}`);
  const patch = (await patchOf(project, changes)).replace(/\n$/, '');
  const notes = [...new Set(caveats)].join('\n');
  return [
    files.length > 0 && fenced(files.join('\n')),
    patch && fenced(patch, 'diff'),
    notes && fenced(notes),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** In the window a plan waits for the user. Headless, it is printed and applied, unless it has a conflict. */
export async function offerPlan(chat: Chat, id: string): Promise<{ text?: string; action?: ViewAction }> {
  if (chat.engine.interactive) return { action: { type: 'preview-restore', plan: id } };
  const plan = findPlan(chat, id);
  const { title, caveats } = plan.intent;
  const preview = await printChanges(plan.project, plan.files, caveats);
  const written = await plan.apply([]);
  return { text: [title, preview, `Changed ${count(written, 'file')}.`].filter(Boolean).join('\n\n') };
}

export async function offerRestore(chat: Chat, target: RestoreTarget): ReturnType<typeof offerPlan> {
  return offerPlan(chat, await planRestore(chat, target));
}

function printFile({ path, kind, added, removed, note }: ChangedFile): string {
  return `${kind.padEnd(8)} ${path}  +${added} -${removed}${note ? `  (${note})` : ''}`;
}
