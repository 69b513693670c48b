import { readlinkSync, type Dirent } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { nullIfMissing } from '../core/errors.ts';
import { explainFailure, formatSize } from '../workspace/files.ts';
import { existingFolder } from '../workspace/missing.ts';
import { linesThatFit, NOTE_ROOM, withNotes } from './listing.ts';

const MAX_ENTRIES = 500;

export default defineTool({
  name: 'list_dir',
  description: 'List one folder, with file sizes. Default: the project root.',
  input: z.object({ path: z.string().optional() }),
  listing: 'always',
  effect: 'read',
  paths: ({ path = '.' }) => [path],

  async run({ path = '.' }, { chat, resultLimit }) {
    const folder = await existingFolder(chat.project.root, path);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      throw explainFailure(error, 'list', path);
    });
    if (entries.length === 0) return { text: '[The folder is empty.]', summary: 'empty' };

    entries.sort((a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || (a.name < b.name ? -1 : 1));
    const lines = await Promise.all(entries.slice(0, MAX_ENTRIES).map((entry) => describe(folder, entry)));
    const shown = linesThatFit(lines, resultLimit - NOTE_ROOM);
    const left = entries.length - shown.length;
    return {
      text: withNotes(shown, left > 0 && `${left} more. Find them with glob.`),
      summary: count(entries.length, 'entry', 'entries'),
    };
  },
});

async function describe(folder: string, entry: Dirent): Promise<string> {
  const path = join(folder, entry.name);
  if (entry.isDirectory()) return `${entry.name}/`;
  if (entry.isSymbolicLink()) return `${entry.name} -> ${readlinkSync(path)}`;
  if (!entry.isFile()) return `${entry.name} (pipe, socket or device)`;
  const stats = await lstat(path).catch(nullIfMissing);
  return stats ? `${entry.name} (${formatSize(stats.size)})` : entry.name;
}
