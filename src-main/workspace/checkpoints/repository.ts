import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Installed or generated, and often huge, whether or not a project has git or says so. */
export const ALWAYS_IGNORED = new Set(['node_modules', '.venv', '__pycache__', '.DS_Store']);

/** Read from git's own files, since starting git would cost more than the rest of a checkpoint. */
export interface Repository {
  top: string;
  /** The folder with this working tree's HEAD, and the one that all working trees share. */
  own: string;
  common: string;
}

export function findRepository(folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
  const pointer = /^gitdir: (.+)/.exec(textOrNothing(dotGit))?.[1];
  const own = pointer ? resolve(folder, pointer) : dotGit;
  return { top: folder, own, common: resolve(own, textOrNothing(join(own, 'commondir')).trim()) };
}

/** Such as "main (1a2b3c4)". Empty outside a repository. */
export function describeHead(folder: string): string {
  const repository = findRepository(folder);
  if (!repository) return '';
  const head = textOrNothing(join(repository.own, 'HEAD')).trim();
  const ref = /^ref: (.+)/.exec(head)?.[1];
  if (!ref) return head.slice(0, 7);
  const commit =
    textOrNothing(join(repository.common, ref)) ||
    textOrNothing(join(repository.common, 'packed-refs'))
      .split('\n')
      .find((line) => line.endsWith(` ${ref}`));
  return `${ref.replace('refs/heads/', '')} (${commit?.slice(0, 7) ?? 'no commits'})`;
}

export function textOrNothing(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
