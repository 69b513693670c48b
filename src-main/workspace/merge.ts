import type { Hunk } from './align-lines.ts';
import { encodingOf, type Encoding } from './encoding.ts';
import { findHunks } from './hunks.ts';
import { lineReader } from './lines.ts';

/** One character a byte, so that text in any byte-wide encoding comes through unharmed. */
const RAW: Pick<Encoding, 'decode' | 'encode'> = {
  decode: (bytes) => bytes.toString('latin1'),
  encode: (text) => Buffer.from(text, 'latin1'),
};

/**
 * Combines two changes to `base`. Null is no file. Lines that both changed get conflict markers. Where markers
 * make no sense, as in a binary file or one that a side deleted, a conflict keeps `ours`.
 */
export async function mergeThreeWay(
  base: Buffer | null,
  ours: Buffer | null,
  theirs: Buffer | null,
): Promise<{ clean: boolean; content: Buffer | null }> {
  if (same(ours, theirs) || same(base, theirs)) return { clean: true, content: ours };
  if (same(base, ours)) return { clean: true, content: theirs };
  const unmerged = { clean: false, content: ours };
  if (!ours || !theirs) return unmerged;

  const encodings = await Promise.all([base ?? ours, ours, theirs].map(encodingOf));
  const wide = encodings.find((encoding) => encoding && encoding.newline.length > 1);
  if (encodings.some((encoding) => !encoding || (wide && encoding !== wide))) return unmerged;
  // A byte order mark must stay in front of any conflict marker.
  const bom = encodings.every((encoding) => encoding === encodings[0]) ? encodings[0]?.bom : undefined;
  const codec = wide ?? RAW;
  const read = (bytes: Buffer | null): string => (bytes ? codec.decode(bytes.subarray(bom?.length)) : '');
  const { clean, text } = await mergeText(read(base), read(ours), read(theirs));
  return { clean, content: Buffer.concat([bom ?? Buffer.alloc(0), codec.encode(text)]) };
}

function same(a: Buffer | null, b: Buffer | null): boolean {
  return a && b ? a.equals(b) : a === b;
}

type SidedHunk = Hunk & { side: 0 | 1 };

async function mergeText(
  base: string,
  ours: string,
  theirs: string,
): Promise<{ clean: boolean; text: string }> {
  const [ourHunks, theirHunks] = await Promise.all([findHunks(base, ours), findHunks(base, theirs)]);
  const hunks = [
    ...ourHunks.map((hunk): SidedHunk => ({ ...hunk, side: 0 })),
    ...theirHunks.map((hunk): SidedHunk => ({ ...hunk, side: 1 })),
  ].sort((a, b) => a.before - b.before);

  const baseLines = lineReader(base);
  const sideLines = [lineReader(ours), lineReader(theirs)] as const;
  const growth: [number, number] = [0, 0];
  const ending = ours.includes('\r\n') ? '\r\n' : '\n';
  const ended = (part: string): string => (part === '' || part.endsWith('\n') ? part : part + ending);
  let [text, at, clean] = ['', 0, true];

  for (const { start, end, members } of overlaps(hunks)) {
    const [mine = '', other = ''] = ([0, 1] as const).map((side) => {
      const from = start + growth[side];
      for (const hunk of members) if (hunk.side === side) growth[side] += hunk.added - hunk.removed;
      return sideLines[side](from, end + growth[side]);
    });
    text += baseLines(at, start);
    const original = baseLines(start, end);
    at = end;
    if (mine === other || other === original) text += mine;
    else if (mine === original) text += other;
    else {
      clean = false;
      text += `<<<<<<< current${ending}${ended(mine)}=======${ending}${ended(other)}>>>>>>> incoming${ending}`;
    }
  }
  return { clean, text: text + baseLines(at, Infinity) };
}

/** As in git, changes that touch count as overlapping. */
function overlaps(hunks: SidedHunk[]): { start: number; end: number; members: SidedHunk[] }[] {
  const regions: ReturnType<typeof overlaps> = [];
  for (const hunk of hunks) {
    const last = regions.at(-1);
    const end = hunk.before + hunk.removed;
    if (last && hunk.before <= last.end) {
      last.end = Math.max(last.end, end);
      last.members.push(hunk);
    } else regions.push({ start: hunk.before, end, members: [hunk] });
  }
  return regions;
}
