import { UserError } from '../../core/errors.ts';
import { findHunks } from '../hunks.ts';
import { LineIndex } from './line-index.ts';
import { findReindent, lengthBeforePlain, plain, type Reindent } from './loose-text.ts';

/** A longer file was not written by hand, and searching it loosely would hold up everything else. */
const MAX_LOOSE_TEXT = 2 * 1024 * 1024;

export interface Match {
  start: number;
  end: number;
  /** What differs between the quote and the file. Absent when nothing does. */
  looseIn?: string;
  reindent?: Reindent;
}

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Finds text that a model quotes from a file. All text here has line feeds alone, and lines count from 0. */
export class Matcher {
  #real?: LineIndex;
  #trimmedEnds?: LineIndex;
  #trimmed?: LineIndex;

  constructor(readonly text: string) {}

  get real(): LineIndex {
    return (this.#real ??= new LineIndex(this.text));
  }

  /** Every match of the strictest kind that has any. Matches may overlap. */
  find(quote: string, fromLineStart = false): Match[] {
    const usable = ({ start }: Match): boolean =>
      !fromLineStart || start === 0 || this.text[start - 1] === '\n';
    const exact = offsetsOf(quote, this.text)
      .map((start) => ({ start, end: start + quote.length }))
      .filter(usable);
    if (exact.length > 0 || quote.trim() === '' || this.text.length > MAX_LOOSE_TEXT) return exact;
    const loose = this.#findPlain(quote).filter(usable);
    return loose.length > 0 ? loose : this.#findReindented(quote);
  }

  #findPlain(quote: string): Match[] {
    const loose = (this.#trimmedEnds ??= new LineIndex(
      plain(this.text)
        .split('\n')
        .map((line) => line.trimEnd())
        .join('\n'),
    ));
    const wanted = plain(quote)
      .split('\n')
      .map((line, index, all) => (index < all.length - 1 ? line.trimEnd() : line))
      .join('\n');
    const realOffset = (offset: number): number => {
      const line = loose.lineAt(offset);
      return this.real.startOf(line) + lengthBeforePlain(this.real.line(line), offset - loose.startOf(line));
    };
    return offsetsOf(wanted, loose.text)
      .map((at) => ({
        start: realOffset(at),
        end: realOffset(at + wanted.length),
        looseIn: 'trailing space or punctuation',
      }))
      .filter(({ start, end }) =>
        plain(this.text.slice(start, end))
          .trimEnd()
          .endsWith(wanted.trimEnd().split('\n').at(-1) ?? ''),
      );
  }

  #findReindented(quote: string): Match[] {
    const keys = (text: string): string[] =>
      plain(text)
        .split('\n')
        .map((line) => line.trim());
    const loose = (this.#trimmed ??= new LineIndex(`\n${keys(this.text).join('\n')}\n`));
    const withEnding = quote.endsWith('\n');
    const body = withEnding ? quote.slice(0, -1) : quote;
    const quoted = body.split('\n');

    return offsetsOf(`\n${keys(body).join('\n')}\n`, loose.text).flatMap((at): Match[] => {
      const first = loose.lineAt(at);
      const actual = this.real.lines(first, first + quoted.length);
      const reindent = findReindent(quoted, actual);
      if (!reindent) return [];
      const start = this.real.startOf(first);
      const end = start + actual.join('\n').length + (withEnding ? 1 : 0);
      return [
        { start, end: Math.min(end, this.text.length), looseIn: 'indentation or trailing space', reindent },
      ];
    });
  }

  /** What to write over a match. After a loose one, whatever the model left unchanged keeps the file's spelling. */
  async replacement(match: Match, quote: string, wanted: string): Promise<Replacement> {
    const { start, end, looseIn, reindent = (line): string => line } = match;
    if (!looseIn) return { start, end, text: wanted };

    const actual = this.text.slice(start, end).split('\n');
    const [quoted, fresh] = [quote.split('\n'), wanted.split('\n')];
    const parts: string[][] = [];
    let at = 0;
    for (const { before, removed, after, added } of await findHunks(`${quote}\n`, `${wanted}\n`)) {
      const changed = fresh.slice(after, after + added).map((line, index) => {
        const indented = reindent(line);
        if (indented === undefined) throw indentationError(actual, this.real.lineAt(start));
        const [old, real] = [quoted[before + index] ?? '', actual[before + index] ?? ''];
        return index < removed ? keepSpelling(reindent(old) ?? old, indented, real) : indented;
      });
      parts.push(actual.slice(at, before), changed);
      at = before + removed;
    }
    return { start, end, text: [...parts, actual.slice(at)].flat().join('\n') };
  }

  /** The replacements are in order, and do not overlap. */
  apply(replacements: Replacement[]): string {
    let [result, at] = ['', 0];
    for (const { start, end, text } of replacements) {
      result += this.text.slice(at, start) + text;
      at = end;
    }
    return result + this.text.slice(at);
  }

  /** "lines 3, 10 and 17", as people count them. */
  places(matches: Match[]): string {
    const lines = new Set(matches.slice(0, 8).map(({ start }) => this.real.lineAt(start) + 1));
    return `line${lines.size > 1 ? 's' : ''} ${[...lines].join(', ')}${matches.length > 8 ? ' and more' : ''}`;
  }
}

function offsetsOf(part: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && at < text.length; at = text.indexOf(part, at + 1))
    offsets.push(at);
  return offsets;
}

/** Changes `real` only between the start and the end that `quoted` and `wanted` share. */
function keepSpelling(quoted: string, wanted: string, real: string): string {
  const [bare, realBare] = [quoted.trimEnd(), real.trimEnd()];
  if (plain(bare) !== plain(realBare)) return wanted;
  const keepsEnd = wanted.slice(wanted.trimEnd().length) === quoted.slice(bare.length);
  const changed = keepsEnd ? wanted.trimEnd() : wanted;
  const most = Math.min(bare.length, changed.length);
  let [head, tail] = [0, 0];
  while (head < most && bare[head] === changed[head]) head++;
  while (head + tail < most && bare.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  const inReal = (length: number): number => lengthBeforePlain(realBare, plain(bare.slice(0, length)).length);
  const result =
    realBare.slice(0, inReal(head)) +
    changed.slice(head, changed.length - tail) +
    realBare.slice(inReal(bare.length - tail));
  // A change that starts or ends inside an ellipsis cannot keep it.
  if (plain(result) !== plain(changed)) return wanted;
  return keepsEnd && result !== '' ? result + real.slice(realBare.length) : result;
}

function indentationError(actual: string[], line: number): UserError {
  const style = actual.some((each) => each.startsWith('\t')) ? 'tabs' : 'spaces';
  return new UserError(
    `The text matches at line ${line + 1} only with other indentation, and the new text does not fit it. ` +
      `The file is indented with ${style} there. Copy its indentation exactly, in the old text and the new.`,
  );
}
