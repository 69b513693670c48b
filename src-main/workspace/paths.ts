import { readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { UserError } from '../core/errors.ts';

const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4096;

/** The absolute, real path that `given` leads to from `root`, whether or not anything is there yet. */
export function resolvePath(root: string, given: string): string {
  if (given.includes('\0') || given.length > MAX_PATH_LENGTH)
    throw new UserError(`${JSON.stringify(given.slice(0, 80))} is not a valid path.`);

  let links = 0;
  const real = (path: string): string => {
    try {
      return realpathSync.native(path);
    } catch {
      if (dirname(path) === path) return path;
    }
    const place = join(real(dirname(path)), basename(path));
    const target = linkTarget(place);
    if (target === undefined) return place;
    if (++links > MAX_LINKS) throw new UserError(`${given} is a loop of symbolic links. Remove one of them.`);
    return real(from(dirname(place), target));
  };
  const path = /^~(?:$|[/\\])/.test(given) ? homedir() + given.slice(1) : from(root, given);
  return isOtherShare(root, path) ? path : real(path);
}

/** Merely looking at `\\host\share` signs the user in to that host, which must not happen before they are asked. */
function isOtherShare(root: string, path: string): boolean {
  if (process.platform !== 'win32' || !/^\\\\(?![?.]\\[a-z]:)/i.test(path)) return false;
  return !isInside(parse(resolve(root)).root, path);
}

/** Outside Windows, `link/..` is the parent of the link's target, so dots must not be folded as text. */
function from(folder: string, path: string): string {
  if (process.platform === 'win32') return resolve(folder, path);
  return isAbsolute(path) ? path : `${folder}/${path}`;
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Both paths are real. A folder counts as inside itself. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Relative with forward slashes inside `root`, and absolute outside it. */
export function displayPath(root: string, path: string): string {
  return isInside(root, path) ? withSlashes(relative(root, path)) || '.' : path;
}

export function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}
