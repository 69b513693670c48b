import { pacer } from '../../core/pace.ts';
import type { LineIndex } from './line-index.ts';
import { indentOf, plain } from './loose-text.ts';

const MAX_SHOWN = 30;
const MAX_WIDTH = 300;
const MAX_COMPARED = 50_000;

/** Tells a model whose quote matched nothing what the file really holds there, so that its next try is right. */
export async function explainMiss(file: LineIndex, quote: string): Promise<string> {
  const quoted = quote.replace(/\n$/, '').split('\n');
  if (quoted.every((line) => /^\s*\d+\t/.test(line)))
    return 'It seems to include the line numbers of read_file. Leave out each number and the tab after it.';

  const start = (await byWholeLines(file, quoted)) ?? (await byWords(file, quoted));
  if (start === undefined) return 'Nothing in the file is close to it. Read the file again.';

  const differs = Math.max(
    0,
    quoted.findIndex((line, index) => line !== file.line(start + index)),
  );
  const from = Math.max(0, start - 2, start + differs - MAX_SHOWN / 2);
  const shown = file.lines(from, Math.min(from + MAX_SHOWN, start + quoted.length + 2));
  const listing = shown.map((line, index) => `${from + index + 1}\t${line.slice(0, MAX_WIDTH)}`).join('\n');
  const [real, given] = [styleOf(shown), styleOf(quoted)];
  const mismatch =
    real && given && real !== given ? `The file is indented with ${real}, and your text with ${given}. ` : '';
  return `${mismatch}The nearest lines:\n${listing}`;
}

function styleOf(lines: string[]): 'tabs' | 'spaces' | undefined {
  const indents = lines.map(indentOf).join('');
  if (indents === '') return undefined;
  return indents.includes('\t') ? 'tabs' : 'spaces';
}

/** Each line that the file and the quote share votes, by its length, for where the quote would start. */
async function byWholeLines(file: LineIndex, quoted: string[]): Promise<number | undefined> {
  const positions = new Map(quoted.map((line, index) => [plain(line).trim(), index]));
  const votes = new Map<number, number>();
  let [best, most] = [0, 0];
  const pause = pacer();
  for (let index = 0; index < file.count; index++) {
    await pause();
    const key = file.line(index).trim();
    const position = positions.get(key);
    if (position === undefined) continue;
    const total = (votes.get(index - position) ?? 0) + key.length;
    votes.set(index - position, total);
    if (total > most) [best, most] = [index - position, total];
  }
  return most > 3 ? best : undefined;
}

/** The line that shares the most words with the quote's longest. */
async function byWords(file: LineIndex, quoted: string[]): Promise<number | undefined> {
  const wordsOf = (line: string): string[] =>
    line
      .slice(0, MAX_WIDTH)
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  const longest = quoted.reduce((a, b) => (b.trim().length > a.trim().length ? b : a));
  const wanted = new Set(wordsOf(longest));
  let [best, most] = [0, 0];
  const pause = pacer();
  for (let index = 0; index < Math.min(file.count, MAX_COMPARED); index++) {
    await pause();
    const words = wordsOf(file.line(index));
    const likeness = words.filter((word) => wanted.has(word)).length / Math.max(words.length, wanted.size, 1);
    if (likeness > most) [best, most] = [index, likeness];
  }
  return most >= 0.25 ? best - quoted.indexOf(longest) : undefined;
}
