import type { ChatRecord, RecordOf, ToolCall } from '../records/index.ts';
import { BOARD_CHANGED } from './todos.ts';

export type SpokenRecord = RecordOf<'user' | 'assistant' | 'result' | 'briefing'>;

/** A record as the model gets it. */
export interface ContextEntry<Record extends SpokenRecord = SpokenRecord> {
  record: Record;
  /** Stands in for the record's text, attachments and images. */
  note?: string;
  /** Stands in for its images. */
  caption?: string;
  mark?: 'pinned' | 'dropped';
}

type Change = Omit<ContextEntry, 'record'>;

/** A message with the results of its calls. Context is only ever cut between exchanges. */
export interface Exchange {
  message: ContextEntry<RecordOf<'user' | 'assistant' | 'briefing'>>;
  results: ContextEntry<RecordOf<'result'>>[];
}

export interface ModelContext {
  compaction?: RecordOf<'compaction'>;
  /** What the user pinned in the part that the summary covers. */
  pinned: ContextEntry[];
  exchanges: Exchange[];
}

/** What the model is to know of a branch. */
export function contextOf(branch: readonly ChatRecord[]): ModelContext {
  const compaction = branch.findLast((record) => record.type === 'compaction');
  const start = compaction ? firstKeptIndex(branch, compaction) : 0;
  const changes = changesIn(branch, start);
  const entryOf = <Spoken extends SpokenRecord>(record: Spoken): ContextEntry<Spoken> => ({
    record,
    ...changes.get(record.id),
  });
  const pinned = branch
    .slice(0, start)
    .filter((record) => changes.get(record.id)?.mark === 'pinned')
    .filter(isSpoken)
    .map(entryOf);

  const exchanges: Exchange[] = [];
  const waiting = new Map<string, Exchange>();
  for (const record of branch.slice(start)) {
    if (record.type === 'result') {
      waiting.get(record.call)?.results.push(entryOf(record));
      waiting.delete(record.call);
    } else if (isSpoken(record)) {
      const exchange: Exchange = { message: entryOf(record), results: [] };
      if (isBoard(record) && isBoard(exchanges.at(-1)?.message.record)) exchanges.pop();
      exchanges.push(exchange);
      if (record.type === 'assistant') for (const { id } of record.calls) waiting.set(id, exchange);
    }
  }
  return { compaction, pinned, exchanges };
}

/** What later records say of earlier ones, by id. Of those before `start`, only pinned ones can still matter. */
function changesIn(branch: readonly ChatRecord[], start: number): Map<string, Change> {
  const changes = new Map<string, Change>();
  const wanted = new Set(branch.slice(start).map(({ id }) => id));
  for (const record of branch) if (record.type === 'mark') wanted.add(record.target);
  const change = (id: string, patch: Change): unknown =>
    wanted.has(id) && changes.set(id, Object.assign(changes.get(id) ?? {}, patch));
  for (const record of branch) {
    if (record.type === 'caption') change(record.target, { caption: record.text || undefined });
    if (record.type === 'mark')
      change(record.target, { mark: record.state === 'none' ? undefined : record.state });
    if (record.type === 'mark' && record.state === 'pinned') change(record.target, { note: undefined });
    if (record.type === 'elision') for (const id in record.notes) change(id, { note: record.notes[id] });
  }
  return changes;
}

/** Of several boards in a row, the model needs only the last. */
function isBoard(record?: ChatRecord): boolean {
  return record?.type === 'briefing' && record.title === BOARD_CHANGED;
}

export function entriesOf(exchanges: Exchange[]): ContextEntry[] {
  return exchanges.flatMap(({ message, results }) => [message, ...results]);
}

function isSpoken(record: ChatRecord): record is SpokenRecord {
  return (
    record.type === 'user' ||
    record.type === 'assistant' ||
    record.type === 'result' ||
    record.type === 'briefing'
  );
}

/** All that a record says in words, before any note replaces it. */
export function wholeTextOf(record: SpokenRecord): string {
  if (record.type === 'briefing') return `[From Cass, not the user: ${record.title}]\n${record.text}`;
  if (record.type !== 'user') return record.text;
  const attached = record.attachments?.map(
    ({ name, text }) => `<attached name=${JSON.stringify(name)}>\n${text}\n</attached>`,
  );
  return [record.text, ...(attached ?? [])].filter(Boolean).join('\n\n');
}

/** What the model reads for an entry. */
export function textOf({ record, note, caption, mark }: ContextEntry): string {
  if (mark === 'dropped') return '[The user left this out of your context.]';
  return note ?? [wholeTextOf(record), caption].filter(Boolean).join('\n\n');
}

/** A dropped reply keeps only the names of its calls, which their results need. */
export function callsOf({ record, mark }: ContextEntry): ToolCall[] {
  if (record.type !== 'assistant') return [];
  return mark === 'dropped' ? record.calls.map((call) => ({ ...call, arguments: '{}' })) : record.calls;
}

export function imagesOf({
  record,
  note,
  caption,
  mark,
}: ContextEntry): NonNullable<RecordOf<'user'>['images']> {
  const replaced = mark === 'dropped' || note !== undefined || caption !== undefined;
  return (!replaced && 'images' in record && record.images) || [];
}

function firstKeptIndex(branch: readonly ChatRecord[], compaction: RecordOf<'compaction'>): number {
  const kept = branch.findLastIndex(({ id }) => id === compaction.firstKept);
  return kept >= 0 ? kept : branch.lastIndexOf(compaction);
}
