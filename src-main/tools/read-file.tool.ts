import { basename } from 'node:path';
import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { isImage, storeImage } from '../vision/images.ts';
import { readExcerpt } from '../workspace/excerpt.ts';
import { formatSize, MAX_WHOLE_FILE, readWhole, statFile } from '../workspace/files.ts';
import { countLines, lineReader, splitLines, withLineFeeds } from '../workspace/lines.ts';
import { missingPathError } from '../workspace/missing.ts';
import { resolvePath } from '../workspace/paths.ts';
import { decodeText } from '../workspace/text.ts';
import { linesThatFit, NOTE_ROOM, withNotes } from './listing.ts';

const DEFAULT_LINES = 2000;

export default defineTool({
  name: 'read_file',
  description:
    'Read a text file as numbered lines, or view an image. For part of a long file, give offset (first line, from 1) and limit (line count).',
  input: z.object({ path: z.string(), offset: z.number().optional(), limit: z.number().optional() }),
  listing: 'always',
  effect: 'read',
  paths: ({ path }) => [path],

  async run(input, { chat, signal, resultLimit }) {
    const path = resolvePath(chat.project.root, input.path);
    const size = statFile(path)?.size;
    if (size === undefined) throw await missingPathError(chat.project.root, path);
    if ((input.offset ?? 0) < 0 || (input.limit ?? 0) < 0)
      throw new UserError('offset and limit cannot be negative. Lines count from 1.');
    const first = Math.floor(input.offset ?? 1) || 1;
    const limit = Math.floor(input.limit ?? 0) || DEFAULT_LINES;
    const room = resultLimit - NOTE_ROOM;

    // A file too large to edit needs no hash, so only the lines asked for are read.
    const bytes = size > MAX_WHOLE_FILE ? null : await readWhole(path);
    if (bytes && isImage(bytes)) {
      const image = await storeImage(chat.engine, bytes, basename(path));
      return { text: `The image ${input.path}.`, summary: `image, ${formatSize(size)}`, images: [image] };
    }
    const text = bytes ? await decodeText(bytes) : await readExcerpt(path, first - 1, room, signal);
    if (text === null)
      throw new UserError(
        `${input.path} is a binary file of ${formatSize(size)}. Inspect it with a command.`,
      );
    const version = bytes && { path, hash: hashOf(bytes) };
    if (version && text === '') return { text: '[The file is empty.]', summary: 'empty', seen: [version] };

    const total = bytes ? countLines(text) : undefined;
    const rest = bytes ? lineReader(text)(first - 1, Infinity) : text;
    if (rest === '')
      throw new UserError(
        `${input.path} ends before line ${first}${total ? `, at line ${total}` : ''}. Lower the offset.`,
      );

    const available = splitLines(withLineFeeds(rest.slice(0, room + 1)));
    const numbered = available
      .slice(0, limit)
      .map((line, index) => `${first + index}\t${line.replace(/\n$/, '')}`);
    const whole = linesThatFit(
      rest.length > room && limit >= available.length ? numbered.slice(0, -1) : numbered,
      room,
    );
    const shown = whole.length > 0 ? whole : numbered.slice(0, 1).map((line) => line.slice(0, room));
    const last = first + shown.length - 1;
    const more = total === undefined ? rest.length > room || shown.length < available.length : last < total;
    return {
      text: withNotes(
        shown,
        whole.length === 0 &&
          `Line ${first} is too long, and was cut. Search it with grep, or use a command.`,
        more &&
          `Lines ${first}-${last} of ${total ?? `a ${formatSize(size)} file`}. Continue with offset=${last + 1}.`,
      ),
      summary: first === 1 && !more ? count(last, 'line') : `lines ${first}–${last}`,
      seen: version ? [{ ...version, lines: [first, last] }] : undefined,
    };
  },
});
