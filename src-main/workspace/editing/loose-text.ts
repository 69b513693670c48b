const PLAIN: [RegExp, string][] = [
  [/[‘’‚‛′]/g, "'"],
  [/[“”„‟″]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, '-'],
  [/[\u00a0\u2002-\u200a\u202f\u205f]/g, ' '],
  [/…/g, '...'],
];

/** Replaces typographic punctuation with what a keyboard has. */
export function plain(text: string): string {
  return PLAIN.reduce((result, [pattern, replacement]) => result.replaceAll(pattern, replacement), text);
}

/** How much of `text` gives the first `length` characters of `plain(text)`. */
export function lengthBeforePlain(text: string, length: number): number {
  let index = 0;
  for (let reached = 0; reached < length; index++) reached += text[index] === '…' ? 3 : 1;
  return index;
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** Gives a quoted line the file's indentation. Undefined for a line that has no sure counterpart. */
export type Reindent = (line: string) => string | undefined;

/** The one rule that turns each quoted line's indentation into the file's, if there is one. */
export function findReindent(quoted: string[], actual: string[]): Reindent | undefined {
  const pairs = quoted.flatMap((line, index) =>
    line.trim() === '' ? [] : [[indentOf(line), indentOf(actual[index] ?? '')] as const],
  );
  const [from, to] = pairs.reduce((least, pair) => (pair[0].length < least[0].length ? pair : least));
  const usesTabs = pairs.some(([, indent]) => indent.includes('\t'));

  const shift = (indent: string): string | undefined => {
    if (to.endsWith(from)) return to.slice(0, to.length - from.length) + indent;
    const extra = from.slice(0, from.length - to.length);
    return from.endsWith(to) && indent.startsWith(extra) ? indent.slice(extra.length) : undefined;
  };
  const tabify = (indent: string): string | undefined =>
    usesTabs && /^(?: {4})*$/.test(indent) ? '\t'.repeat(indent.length / 4) : undefined;

  const rule = [shift, tabify].find((each) => pairs.every(([given, real]) => each(given) === real));
  if (!rule) return undefined;
  const known = new Set(pairs.map(([, indent]) => indent));
  return (line) => {
    if (line.trim() === '') return line;
    const given = indentOf(line);
    const indent = rule === tabify && given.includes('\t') ? given : rule(given);
    if (indent === undefined || (usesTabs && indent.includes(' ') && !known.has(indent))) return undefined;
    return indent + line.slice(given.length);
  };
}
