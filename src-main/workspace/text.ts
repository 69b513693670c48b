import { isUtf8 } from 'node:buffer';
import { UserError } from '../core/errors.ts';
import { encodingOf, lineEnd, type Encoding } from './encoding.ts';
import { findHunks } from './hunks.ts';
import { lineReader, pauseIfLong, splitLines, withLineFeeds } from './lines.ts';

const UNREADABLE = '\uFFFD';

/** The text with its own line endings and no byte order mark. Null for a binary file. */
export async function decodeText(bytes: Buffer): Promise<string | null> {
  const encoding = await encodingOf(bytes);
  return encoding && encoding.decode(bytes.subarray(encoding.bom.length));
}

/**
 * Stores `text` the way `original` is stored. Lines that stay keep their bytes. A changed line takes the
 * ending of the line that it replaces, and a new line that of the line before it.
 */
export async function rewriteText(original: Buffer | null, text: string): Promise<Buffer> {
  const encoding = original && (await encodingOf(original));
  if (!original || !encoding) return Buffer.from(text);

  const body = original.subarray(encoding.bom.length);
  const stored = encoding.decode(body);
  await pauseIfLong(stored);
  const keepsMark = encoding.bom.length > 0 && !stored.startsWith('\uFEFF');
  const unmarked = keepsMark ? text.replace(/^\uFEFF/, '') : text;
  const hasLines = stored.includes('\n');
  const wanted = hasLines ? withLineFeeds(unmarked) : unmarked;
  const hasCrlf = stored.includes('\r\n');
  const mixed = hasCrlf && /(?<!\r)\n|\r\r\n/.test(stored);
  await pauseIfLong(stored);
  if (encoding.name === 'UTF-8' && !mixed && isUtf8(body))
    return Buffer.concat([encoding.bom, Buffer.from(hasCrlf ? wanted.replaceAll('\n', '\r\n') : wanted)]);

  const [oldLines, newLines] = [lineReader(stored), lineReader(wanted)];
  const pieces = [encoding.bom];
  let [line, offset] = [0, 0];
  const bytesUpTo = (target: number): Buffer => {
    const start = offset;
    for (; line < target; line++) {
      const end = lineEnd(body, offset, encoding);
      offset = end < 0 ? body.length : end;
    }
    return body.subarray(start, offset);
  };

  for (const hunk of await findHunks(withLineFeeds(stored), wanted)) {
    pieces.push(bytesUpTo(hunk.before));
    const replaced = bytesUpTo(hunk.before + hunk.removed);
    const previous = oldLines(hunk.before - 1, hunk.before);
    const endings = splitLines(oldLines(hunk.before, hunk.before + hunk.removed)).map(endingOf);
    const usual =
      endings.findLast(Boolean) ?? endingOf(previous) ?? endingOf(lineReader(stored)(0, 1)) ?? '\n';
    const added = splitLines(newLines(hunk.after, hunk.after + hunk.added))
      .map((each, index) => each.replace('\n', endings[index] ?? usual))
      .join('');
    if (added.includes(UNREADABLE) && !encoding.encode(encoding.decode(replaced)).equals(replaced))
      throw new UserError(
        `Line ${hunk.before + 1} has bytes that are not valid ${encoding.name}, shown as ${UNREADABLE}, and this ` +
          'change would destroy them. Replace them with the characters that were meant, or leave the line alone.',
      );
    pieces.push(encodeExactly(added, encoding));
  }
  pieces.push(body.subarray(offset));
  return Buffer.concat(pieces);
}

function endingOf(line: string): string | undefined {
  if (!line.endsWith('\n')) return undefined;
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

function encodeExactly(text: string, encoding: Encoding): Buffer {
  const survives = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  if (survives(text)) return encoding.encode(text);
  const lost = Array.from(text).find((character) => !survives(character));
  throw new UserError(
    `The file is stored as ${encoding.name}, which has no ${JSON.stringify(lost)}. ` +
      'Use an escape sequence or another character, or convert the file to UTF-8 first.',
  );
}
