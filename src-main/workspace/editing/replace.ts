import { UserError } from '../../core/errors.ts';
import { pacer } from '../../core/pace.ts';
import { pauseIfLong, withLineFeeds } from '../lines.ts';
import { decodeText } from '../text.ts';
import { Matcher, type Replacement } from './matcher.ts';
import { explainMiss } from './nearest.ts';

/** A file's text with line feeds alone, which is how a model quotes it. */
export async function editableText(path: string, bytes: Buffer): Promise<string> {
  const text = await decodeText(bytes);
  if (text === null) throw new UserError(`${path} is a binary file, so it cannot be edited as text.`);
  if (text.includes('\r') && !text.includes('\n'))
    throw new UserError(
      `${path} ends its lines with CR alone, which an edit would mix up. Convert it to LF first.`,
    );
  await pauseIfLong(text);
  return withLineFeeds(text);
}

export function looseRemark(looseIn: string, places: string): string {
  return `The old text matched at ${places} apart from ${looseIn}; the file's own was kept.`;
}

export async function replaceText(
  path: string,
  text: string,
  change: { quote: string; wanted: string; everywhere: boolean },
): Promise<{ text: string; remark?: string }> {
  const [quote, wanted] = [withLineFeeds(change.quote), withLineFeeds(change.wanted)];
  if (quote === wanted)
    throw new UserError('old_string and new_string are the same, so nothing would change.');

  await pauseIfLong(text);
  const matcher = new Matcher(text);
  const matches = matcher.find(quote);
  const [first] = matches;
  await pauseIfLong(text);
  if (!first)
    throw new UserError(`old_string was not found in ${path}. ${await explainMiss(matcher.real, quote)}`);
  if (matches.length > 1 && !change.everywhere)
    throw new UserError(
      `old_string matches ${matches.length} places in ${path} (${matcher.places(matches)}). ` +
        'Add neighbouring lines to make it unique, or set replace_all.',
    );

  const replacements: Replacement[] = [];
  const pause = pacer();
  for (const match of matches) {
    await pause();
    if (match.start >= (replacements.at(-1)?.end ?? 0))
      replacements.push(await matcher.replacement(match, quote, wanted));
  }
  const remarks = [
    replacements.length > 1 && `Replaced ${replacements.length} places.`,
    first.looseIn && looseRemark(first.looseIn, matcher.places(matches)),
  ];
  return { text: matcher.apply(replacements), remark: remarks.filter(Boolean).join(' ') || undefined };
}
