import { isAscii } from 'node:buffer';
import type { Hunk } from '#shared/contract/changes.ts';
import { isRegular, reversed, versionOf, type Transition } from '../workspace/checkpoints/version.ts';
import { encodingOf } from '../workspace/encoding.ts';
import { splitLines } from '../workspace/lines.ts';
import { rewriteText } from '../workspace/text.ts';
import { textsOf } from './describe.ts';

/** The transition that takes one hunk of `change` back. */
export async function withoutHunk(change: Transition, hunk: Hunk): Promise<Transition> {
  const { path, before, after } = change;
  const texts = await textsOf(change);
  if (!isRegular(before) || !isRegular(after) || texts.binary) return reversed(change);

  const [old, now] = [await before.load(), await after.load()];
  const text = splice(texts.before ?? '', texts.after ?? '', hunk);
  let content: Buffer;
  if (text === texts.before) content = old;
  else if (await canShareLines(old, now))
    content = Buffer.from(splice(old.toString('latin1'), now.toString('latin1'), hunk), 'latin1');
  else content = await rewriteText(now, text);
  return { path, before: after, after: versionOf(content, after.mode) };
}

function splice(before: string, after: string, hunk: Hunk): string {
  // An editor counts the emptiness after the last line ending as a line, so each line gets an ending first.
  const ending = after.includes('\r\n') ? '\r\n' : '\n';
  const lines = splitLines(after + ending);
  return [
    ...lines.slice(0, hunk.after.start - 1),
    ...splitLines(before + ending).slice(hunk.before.start - 1, hunk.before.end - 1),
    ...lines.slice(hunk.after.end - 1),
  ]
    .join('')
    .replace(/\r?\n$/, '');
}

/** Whether lines can move between the two byte for byte. Not so once the file was converted, or has a mark. */
async function canShareLines(old: Buffer, now: Buffer): Promise<boolean> {
  const [first, second] = await Promise.all([encodingOf(old), encodingOf(now)]);
  if (first?.bom.length || second?.bom.length || old.includes('\r\n') !== now.includes('\r\n')) return false;
  return isAscii(old) || isAscii(now) || (first?.name === 'UTF-8') === (second?.name === 'UTF-8');
}
