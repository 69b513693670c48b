import type { ChatRecord, RecordOf, ToolCall } from '#shared/records/index.ts';

export interface CallEntry {
  key: string;
  call: ToolCall;
  result?: RecordOf<'result'>;
}

type Standalone = RecordOf<'user' | 'notice' | 'briefing' | 'caption' | 'checkpoint' | 'compaction' | 'plan'>;

export type RowBody =
  | { kind: 'record'; record: Standalone }
  /** Without a record, this is the reply that is streaming in. `turn` is set on the reply that ends one. */
  | { kind: 'reply'; record?: RecordOf<'assistant'>; turn?: { duration: number; calls: number } }
  /** One call, or a run of reads. */
  | { kind: 'calls'; entries: [CallEntry, ...CallEntry[]] }
  /** The line that a finished run folds to. */
  | { kind: 'run'; open: boolean; duration?: number; entries: CallEntry[] };

/** `records` are those that finding or revealing leads to this row, shown or not. */
export type Row = RowBody & { key: string; records: string[] };

interface RowOptions {
  showReasoning: boolean;
  streaming: boolean;
}

/** Lays a branch out as the transcript shows it: each result joins its call, and reads in a row merge. */
export function rowsOf(records: ChatRecord[], { showReasoning, streaming }: RowOptions): Row[] {
  const rows: Row[] = [];
  const entries = new Map<string, CallEntry>();
  let turn: { startedAt: number; calls: number } | undefined;

  for (const [index, record] of records.entries()) {
    const own = { key: record.id, records: [record.id] };
    switch (record.type) {
      case 'assistant': {
        const repeatedAsPlan = records[index + 1]?.type === 'plan';
        const hasWords = record.text.trim() !== '' || (showReasoning && Boolean(record.reasoning));
        if ((hasWords || record.calls.length === 0) && !repeatedAsPlan) {
          const ended = turn &&
            record.calls.length === 0 && { duration: record.at - turn.startedAt, calls: turn.calls };
          rows.push({
            ...own,
            key: replyKey(record.parent),
            kind: 'reply',
            record,
            turn: ended || undefined,
          });
        }
        for (const [position, call] of record.calls.entries()) {
          const entry = { key: `${record.id}:${position}`, call };
          // Some local models use one id in every step, so a result belongs to the newest call that has it.
          entries.set(call.id, entry);
          rows.push({ key: entry.key, records: [record.id], kind: 'calls', entries: [entry] });
        }
        if (turn) turn.calls += record.calls.length;
        break;
      }
      case 'result': {
        const entry = entries.get(record.call);
        if (entry) entry.result = record;
        break;
      }
      case 'user':
        turn = { startedAt: record.at, calls: 0 };
        rows.push({ ...own, kind: 'record', record });
        break;
      case 'plan':
        rows.push({ ...own, records: [record.id, record.parent ?? ''], kind: 'record', record });
        break;
      case 'caption':
        // An empty one only says that the model sees the image again.
        if (record.text) rows.push({ ...own, kind: 'record', record });
        break;
      case 'notice':
      case 'briefing':
      case 'checkpoint':
      case 'compaction':
        rows.push({ ...own, kind: 'record', record });
        break;
      default:
        rows.at(-1)?.records.push(record.id);
    }
  }

  if (streaming) rows.push({ key: replyKey(records.at(-1)?.id ?? null), records: [], kind: 'reply' });
  return mergeReads(rows);
}

/** A streaming reply and the record that it becomes share a key, so the text is not drawn afresh. */
function replyKey(parent: string | null): string {
  return `after:${parent}`;
}

function mergeReads(rows: Row[]): Row[] {
  const merged: Row[] = [];
  for (const row of rows) {
    const previous = merged.at(-1);
    const resultId = row.kind === 'calls' && row.entries[0].result?.id;
    if (resultId) row.records.push(resultId);
    if (
      row.kind === 'calls' &&
      previous?.kind === 'calls' &&
      isPlainRead(row.entries[0]) &&
      isPlainRead(previous.entries[0])
    ) {
      previous.entries.push(row.entries[0]);
      previous.records.push(...row.records);
    } else merged.push(row);
  }
  return merged;
}

/** A read that failed, or that shows an image, keeps a row of its own. */
function isPlainRead({ call, result }: CallEntry): boolean {
  return call.name === 'read_file' && (!result || (result.status === 'ok' && !result.images?.length));
}
