import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../core/errors.ts';
import { statPath } from './files.ts';
import { displayPath, isInside, resolvePath } from './paths.ts';

/** Says that a path does not exist, and names its neighbours that differ only in case or extension. */
export async function missingPathError(root: string, path: string): Promise<UserError> {
  const stem = (name: string): string => name.toLowerCase().replace(/(?<=.)\.[^.]*$/, '');
  const folder = dirname(path);
  const names = isInside(root, folder) ? await readdir(folder).catch(() => []) : [];
  const alike = names
    .filter((name) => name !== basename(path) && stem(name) === stem(basename(path)))
    .slice(0, 3)
    .map((name) => displayPath(root, join(folder, name)));
  const next = alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : 'Find the right path with glob.';
  return new UserError(`${displayPath(root, path)} does not exist. ${next}`);
}

/** The real path of a folder that a model named. */
export async function existingFolder(root: string, given: string): Promise<string> {
  const path = resolvePath(root, given);
  const stats = statPath(path);
  if (!stats) throw await missingPathError(root, path);
  if (!stats.isDirectory()) throw new UserError(`${given} is a file, not a folder. Open it with read_file.`);
  return path;
}
