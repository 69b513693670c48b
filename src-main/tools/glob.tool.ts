import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { globMatcher } from '../workspace/globs.ts';
import { existingFolder } from '../workspace/missing.ts';
import { displayPath } from '../workspace/paths.ts';
import { walkFiles } from '../workspace/ripgrep.ts';
import { linesThatFit, NOTE_ROOM, withNotes } from './listing.ts';

const MAX_SHOWN = 300;
const MAX_COUNTED = 20_000;

export default defineTool({
  name: 'glob',
  description: 'Find files by name, such as *.test.ts or src/**/*.{js,css}, under path. Skips ignored files.',
  input: z.object({ pattern: z.string(), path: z.string().optional() }),
  listing: 'always',
  effect: 'read',
  paths: (input) => [scopeOf(input).folder],

  async run(input, { chat, signal, resultLimit }) {
    const { root } = chat.project;
    const scope = scopeOf(input);
    const folder = await existingFolder(root, scope.folder);
    const matches = await globMatcher(scope.pattern);
    const found: string[] = [];
    await walkFiles(folder, signal, (path) => !matches(path) || found.push(path) < MAX_COUNTED);
    if (found.length === 0)
      return {
        text: 'No files match. To look inside an ignored folder, give it as path.',
        summary: 'no files',
      };

    const paths = found
      .sort()
      .slice(0, MAX_SHOWN)
      .map((path) => displayPath(root, join(folder, path)));
    const shown = linesThatFit(paths, resultLimit - NOTE_ROOM);
    const total = found.length < MAX_COUNTED ? count(found.length, 'file') : `${MAX_COUNTED} files or more`;
    return {
      text: withNotes(
        shown,
        shown.length < found.length && `${shown.length} of ${total}. Narrow the pattern or the path.`,
      ),
      summary: total,
    };
  },
});

/** A pattern that is absolute, or climbs out of `path`, names its own folder. */
function scopeOf({ pattern, path = '.' }: { pattern: string; path?: string }): {
  folder: string;
  pattern: string;
} {
  if (!isAbsolute(pattern) && !/^(?:\.\.|~)\//.test(pattern)) return { folder: path, pattern };
  const [fixed = ''] = /^[^*?[{]*[/\\]/.exec(pattern) ?? [];
  return {
    folder: pattern.startsWith('.') ? join(path, fixed) : fixed,
    pattern: `./${pattern.slice(fixed.length)}`,
  };
}
