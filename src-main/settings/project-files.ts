import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { writeTextFile } from './json-file.ts';

/** Makes the project's `.cass/` folder, which ignores itself in git, and gives its path. */
export function ensureCassFolder(project: Project): string {
  const folder = join(project.root, '.cass');
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  // A link that a repository ships could lead Cass's writes anywhere.
  if (stats && !stats.isDirectory())
    throw new UserError(`${folder} is a file or a link, and Cass needs a folder there. Move it away.`);
  const ignore = join(folder, '.gitignore');
  if (!lstatSync(ignore, { throwIfNoEntry: false })) writeTextFile(ignore, '*\n');
  return folder;
}
