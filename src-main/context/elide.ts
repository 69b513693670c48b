import { entriesOf, imagesOf, textOf, type ContextEntry, type Exchange } from '#shared/views/context.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { clipAndSave, saveOutput } from '../chats/saved-output.ts';
import { displayPath } from '../workspace/paths.ts';
import { lengthFor, sum, tokensOfEntry } from './tokens.ts';

/** About what a note costs. A shorter result is not worth replacing. */
const NOTE_TOKENS = 60;
const MIN_CLIPPED_TOKENS = 150;

export function savingOf(entries: ContextEntry[]): number {
  return sum(entries, (entry) => tokensOfEntry(entry) - NOTE_TOKENS);
}

function isReplaceable(entry: ContextEntry): boolean {
  return entry.mark === undefined && tokensOfEntry(entry) > 2 * NOTE_TOKENS;
}

function readOf({ record }: ContextEntry): { path: string; from: number; to: number } | undefined {
  const seen = record.type === 'result' ? record.seen?.[0] : undefined;
  return seen?.lines && { path: seen.path, from: seen.lines[0], to: seen.lines[1] };
}

/** The reads whose every line a later read, still whole in the context, shows again. */
export function supersededReads(exchanges: Exchange[]): ContextEntry[] {
  const later = new Map<string, { from: number; to: number }[]>();
  return entriesOf(exchanges)
    .reverse()
    .filter((entry) => {
      const read = readOf(entry);
      if (!read || entry.note !== undefined || entry.mark === 'dropped') return false;
      const ranges = later.get(read.path) ?? [];
      let next = read.from;
      for (const { from, to } of ranges) if (from <= next) next = Math.max(next, to + 1);
      if (next > read.to) return isReplaceable(entry);
      later.set(
        read.path,
        [...ranges, read].sort((a, b) => a.from - b.from),
      );
      return false;
    });
}

export function supersede(chat: Chat, reads: ContextEntry[]): void {
  const note = '[Superseded: a later read shows these lines.]';
  chat.append({ type: 'elision', notes: Object.fromEntries(reads.map(({ record }) => [record.id, note])) });
}

export function shrinkable(exchanges: Exchange[]): ContextEntry[] {
  return exchanges.flatMap(({ results }) => results).filter(isReplaceable);
}

/** Replaces tool output with a note on how to get it back. */
export async function shrink(chat: Chat, results: ContextEntry[]): Promise<void> {
  const notes: Record<string, string> = {};
  for (const entry of results) {
    const read = readOf(entry);
    const recovery = read
      ? `Read ${displayPath(chat.project.root, read.path)} lines ${read.from}-${read.to} again if you need them.`
      : `It is saved in ${await saveOutput(chat, entry.record.text)}.`;
    notes[entry.record.id] = `[Old output left out to save room. ${recovery}]`;
  }
  chat.append({ type: 'elision', notes });
}

/** The last resort: cuts the largest entries, whatever they are, until `excess` tokens are gone. */
export async function clipLargest(chat: Chat, entries: ContextEntry[], excess: number): Promise<void> {
  const sizes = entries.map(tokensOfEntry);
  let cap = Math.max(0, ...sizes);
  while (cap > MIN_CLIPPED_TOKENS && sum(sizes, (size) => Math.max(0, size - cap)) < excess) cap *= 0.9;

  const notes: Record<string, string> = {};
  for (const entry of entries.filter((candidate) => tokensOfEntry(candidate) > cap)) {
    const { record, caption, mark } = entry;
    const text = textOf({ record, caption, mark });
    const clipped = await clipAndSave(chat, text, lengthFor(cap * 0.8, text));
    const note = imagesOf(entry).length > 0 ? `${clipped}\n[Images left out to save room.]` : clipped;
    if (note === text) continue;
    notes[record.id] = note;
    if (record.type === 'user' || mark === 'pinned') {
      chat.warnOnce(
        `"${oneLine(record.text, 40)}" does not fit the model's window, so its middle and any images are left out. ` +
          'Send less at a time, or choose a model with a larger window.',
      );
    }
  }
  if (Object.keys(notes).length > 0) chat.append({ type: 'elision', notes });
}
