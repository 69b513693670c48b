import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { holdsToken, isSecret } from '../permissions/secrets.ts';
import { statFile, statPath } from '../workspace/files.ts';
import { globMatcher } from '../workspace/globs.ts';
import { missingPathError } from '../workspace/missing.ts';
import { displayPath, resolvePath, withSlashes } from '../workspace/paths.ts';
import { ripgrep } from '../workspace/ripgrep.ts';
import { linesThatFit, NOTE_ROOM, withNotes } from './listing.ts';

const MAX_MATCHES = 200;
const MAX_CONTEXT = 20;
const FORMAT = [
  '--null',
  '--with-filename',
  '--line-number',
  '--no-heading',
  '--no-context-separator',
  '--max-columns=400',
  '--max-columns-preview',
  '--crlf',
  '--engine=auto',
  // A line break in a name would split one record in two.
  '--glob=!*\n*',
];
const RECORD = /^(?:\.[/\\])?([^\0]+)\0(\d+([:-]).*?)\r?$/s;

export default defineTool({
  name: 'grep',
  description:
    'Search file contents with a ripgrep regex; start it with (?i) to ignore case. Gives path:line:text. Narrow with path or glob (*.ts); context adds lines around each match. Skips ignored files.',
  input: z.object({
    pattern: z.string(),
    path: z.string().optional(),
    glob: z.string().optional(),
    context: z.number().optional(),
  }),
  listing: 'always',
  effect: 'read',
  paths: ({ path = '.' }) => [path],

  async run({ pattern, path = '.', glob, context = 0 }, { chat, signal, resultLimit }) {
    const { root } = chat.project;
    const target = resolvePath(root, path);
    const isFolder = statPath(target)?.isDirectory();
    if (!isFolder && !statFile(target)) throw await missingPathError(root, target);
    const hidden = (file: string): boolean =>
      chat.access !== 'full-access' && (isSecret(file) || holdsToken(file));
    if (hidden(target))
      throw new UserError(`${path} may hold secrets, so it is not searched. Ask for it with read_file.`);
    if (pattern.includes('\0')) throw new UserError('The pattern has a NUL character. Write it as \\x00.');

    const cwd = isFolder ? target : dirname(target);
    const wanted = glob && isFolder ? await globMatcher(glob) : undefined;
    // Globs are checked here, since ripgrep's own would override the ignore files.
    const shownAs = (file: string): string | undefined => {
      const shown = displayPath(root, join(cwd, file));
      const passes = !wanted || wanted(withSlashes(file)) || (!glob?.startsWith('!') && wanted(shown));
      return passes && !hidden(join(cwd, file)) ? shown : undefined;
    };
    const args = [
      ...FORMAT,
      ...nameFilter(glob),
      ...(/\n|(?<!\\)\\n/.test(pattern) ? ['--multiline'] : []),
      `--context=${Math.min(MAX_CONTEXT, Math.max(0, Math.floor(context)))}`,
      `--regexp=${pattern}`,
      isFolder ? '.' : `./${basename(target)}`,
    ];

    const room = resultLimit - NOTE_ROOM;
    const names = new Map<string, string | undefined>();
    const found: { name: string; line: string }[] = [];
    let [matches, size, cut, binary] = [0, 0, false, false];
    await ripgrep(args, { cwd, separator: '\n', signal }, (record) => {
      const [, file, rest, mark = ''] = RECORD.exec(record) ?? [];
      binary ||= file === undefined && !isFolder;
      if (file === undefined) return true;
      if (!names.has(file)) names.set(file, shownAs(file));
      const name = names.get(file);
      if (name === undefined) return true;
      const line = name + mark + rest;
      size += line.length + 1;
      cut = matches > 0 && (size > room || (mark === ':' && matches === MAX_MATCHES));
      if (cut) return false;
      found.push({ name, line });
      if (mark === ':') matches++;
      return true;
    });

    if (binary) return { text: `${path} is a binary file, and it matches.`, summary: 'binary file matches' };
    if (matches === 0)
      return { text: 'No matches. Ignored, binary and secret files are skipped.', summary: 'no matches' };
    // Files finish in any order, but each file's lines come together and in order.
    const lines = found
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
      .map(({ line }) => line);
    return {
      text: withNotes(
        linesThatFit(lines, room),
        cut && `Stopped after ${matches} matches. Narrow the pattern, path or glob.`,
      ),
      summary: cut ? `over ${matches} matches` : count(matches, 'match', 'matches'),
    };
  },
});

/** Spares ripgrep the files whose name alone rules them out. */
function nameFilter(glob: string | undefined): string[] {
  const name = glob && /^(?:[\w./*-]*\/)?(\*[\w.-]+|\*\.\{\w+(?:,\w+)+\})$/.exec(glob)?.[1];
  return name ? [`--type-add=wanted:${name}`, '--type=wanted'] : [];
}
