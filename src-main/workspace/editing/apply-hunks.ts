import { UserError } from '../../core/errors.ts';
import { pauseIfLong } from '../lines.ts';
import { Matcher, type Match, type Replacement } from './matcher.ts';
import { explainMiss } from './nearest.ts';
import type { PatchHunk } from './parse-patch.ts';
import { looseRemark } from './replace.ts';

/** Applies all the hunks to text with line feeds alone, or throws. */
export async function applyHunks(
  path: string,
  text: string,
  hunks: PatchHunk[],
): Promise<{ text: string; remarks: string[] }> {
  // With every line ended, the last is like any other.
  const unended = text !== '' && !text.endsWith('\n');
  const matcher = new Matcher(unended ? `${text}\n` : text);
  const replacements: Replacement[] = [];
  const remarks: string[] = [];
  let [drift, endsBare] = [0, unended];

  for (const [index, hunk] of hunks.entries()) {
    await pauseIfLong(text);
    const name = `Hunk ${index + 1} of ${path}`;
    const [quote, wanted] = [sideOf(hunk, '+'), sideOf(hunk, '-')];
    const match = await locate(matcher, hunk, quote, { name, drift, after: replacements.at(-1)?.end ?? 0 });
    if (hunk.line !== undefined && quote !== '') drift = matcher.real.lineAt(match.start) + 1 - hunk.line;
    if (match.looseIn) remarks.push(`${name}: ${looseRemark(match.looseIn, matcher.places([match]))}`);
    if (hunk.unended && match.end === matcher.text.length) endsBare = /[+ ]/.test(hunk.unended);
    replacements.push(await matcher.replacement(match, quote, wanted));
  }

  replacements.sort((a, b) => a.start - b.start);
  if (replacements.some(({ start }, index) => start < (replacements[index - 1]?.end ?? 0)))
    throw new UserError(`Two hunks of ${path} cover the same lines. Join them into one.`);
  const result = matcher.apply(replacements);
  return { text: endsBare ? result.replace(/\n$/, '') : result, remarks };
}

function sideOf({ body }: PatchHunk, without: '+' | '-'): string {
  return body.flatMap((line) => (line.startsWith(without) ? [] : `${line.slice(1)}\n`)).join('');
}

/** The header only chooses between places where the old lines match, and a guess is never made. */
async function locate(
  matcher: Matcher,
  hunk: PatchHunk,
  quote: string,
  { name, drift, after }: { name: string; drift: number; after: number },
): Promise<Match> {
  const { real, text } = matcher;
  const anchored = hunk.anchor === undefined ? -1 : text.indexOf(hunk.anchor, after);
  if (quote === '') {
    if (hunk.anchor !== undefined && anchored < 0 && text !== '')
      throw new UserError(
        `${name} has no context, and its "@@" line is not in the file. Add lines of context.`,
      );
    const line = anchored >= 0 ? real.lineAt(anchored) + 1 : (hunk.line ?? Infinity) + drift;
    const start = real.startOf(Math.max(0, line));
    return { start, end: start };
  }

  const stated = hunk.line === undefined ? undefined : real.startOf(hunk.line - 1 + drift);
  if (stated !== undefined && text.startsWith(quote, stated))
    return { start: stated, end: stated + quote.length };

  const all = matcher.find(quote, true);
  const later = all.filter(({ start }) => start >= after);
  const matches = later.length > 0 ? later : all;
  if (matches.length === 0) throw new UserError(`${name} does not match. ${await explainMiss(real, quote)}`);
  const chosen = matches.find(({ start, end }) => {
    if (matches.length === 1 || start === stated) return true;
    if (hunk.atEnd || hunk.unended) return end === text.length;
    return anchored >= 0 && start >= real.startOf(real.lineAt(anchored));
  });
  if (chosen) return chosen;
  throw new UserError(
    `${name} matches at ${matcher.places(matches)}. Add context, or give the right line number.`,
  );
}
