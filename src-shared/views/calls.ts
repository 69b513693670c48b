import type { ChatRecord, RecordOf, ToolCall } from '../records/index.ts';

export interface OpenStep {
  /** The calls of the last reply that have no result. */
  calls: ToolCall[];
  /** The review that the first of them waits for. */
  review?: RecordOf<'review'>;
}

export function openStep(branch: readonly ChatRecord[]): OpenStep {
  const index = branch.findLastIndex((record) => record.type === 'assistant');
  const reply = branch[index];
  if (reply?.type !== 'assistant') return { calls: [] };

  const since = branch.slice(index + 1);
  const answered = new Set(since.map((record) => record.type === 'result' && record.call));
  const calls = reply.calls.filter(({ id }) => !answered.has(id));
  // Once its checkpoint is recorded, a change has landed.
  const last = since.findLast((record) => record.type === 'review' || record.type === 'checkpoint');
  const pending = last?.type === 'review' && calls.some(({ id }) => last.calls.includes(id));
  return { calls, review: pending ? last : undefined };
}

export function lastOf<Type extends ChatRecord['type']>(
  branch: readonly ChatRecord[],
  type: Type,
): RecordOf<Type> | undefined {
  return branch.findLast((record): record is RecordOf<Type> => record.type === type);
}
