import type { RecordOf } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import type { EditTool } from '../chats/tool.ts';
import { nullIfMissing } from '../core/errors.ts';
import { appliesEditsAtOnce, permit } from '../permissions/permit.ts';
import { placeholderWarning } from '../workspace/placeholder.ts';
import { reportChange, type ComposedCall } from './change-report.ts';
import { ChangeDraft, type FileChange } from './draft.ts';
import { land } from './land.ts';
import { reviewFiles, type Review } from './review.ts';
import { denial, failure, type SettledCall, type ValidCall } from './validate.ts';

/** Takes neighbouring file calls through the gate as one change: one review, one checkpoint, one undo. */
export async function runChange(
  chat: Chat,
  calls: ValidCall<EditTool>[],
  signal: AbortSignal,
  pending?: RecordOf<'review'>,
): Promise<{ results: SettledCall[]; rejected: boolean }> {
  const draft = new ChangeDraft(chat);
  for (const { path, before } of pending?.files ?? []) {
    // Where the saved copy is lost, the change is proposed afresh on the file as it is now.
    const base = before === null ? null : await chat.engine.blobs.get(before).catch(nullIfMissing);
    if (base || before === null) draft.startFrom(path, base);
  }

  const results: SettledCall[] = [];
  const composed: ComposedCall[] = [];
  for (const call of calls) {
    const attempt = await compose(chat, draft, call, signal);
    if ('outcome' in attempt) results.push(attempt);
    else composed.push(attempt);
  }

  const proposed = draft.changed;
  try {
    const review = await decide(chat, proposed, composed, signal, pending !== undefined);
    const landing = await land(chat, review.accepted, composed, signal);
    results.push(...(await reportChange(chat, composed, proposed, review, landing)));
    return { results, rejected: proposed.length > 0 && review.accepted.length === 0 };
  } catch (error) {
    signal.throwIfAborted();
    return {
      results: [...results, ...composed.map(({ id }) => ({ id, outcome: failure(error) }))],
      rejected: false,
    };
  }
}

async function compose(
  chat: Chat,
  draft: ChangeDraft,
  { id, tool, input }: ValidCall<EditTool>,
  signal: AbortSignal,
): Promise<ComposedCall | SettledCall> {
  try {
    chat.project.assertPresent();
    const verdict = await permit(chat, tool, input, signal);
    if (!verdict.allowed) return { id, outcome: denial(verdict.reason) };
    const { result, paths } = await draft.compose((files) => tool.propose(input, files, chat));
    return { id, tool: tool.name, paths, remark: result || undefined };
  } catch (error) {
    signal.throwIfAborted();
    return { id, outcome: failure(error) };
  }
}

async function decide(
  chat: Chat,
  proposed: FileChange[],
  calls: ComposedCall[],
  signal: AbortSignal,
  wasPending: boolean,
): Promise<Review> {
  const { engine } = chat;
  const files = proposed.map((file) => ({ ...file, warning: placeholderWarning(file.before, file.after) }));
  const warnings = files.flatMap(({ warning }) => warning ?? []);
  if (files.length === 0 || (appliesEditsAtOnce(chat) && warnings.length === 0 && !wasPending)) {
    return { accepted: proposed, reasons: [], comments: [] };
  }

  if (!wasPending) {
    const bases = files.map(async ({ path, before }) => ({
      path,
      before: before && (await engine.blobs.put(before)),
    }));
    chat.append({ type: 'review', calls: calls.map(({ id }) => id), files: await Promise.all(bases) });
  }
  const review = await reviewFiles(chat, files, signal);
  return review.accepted.length > 0 ? review : { ...review, reasons: [...review.reasons, ...warnings] };
}
