import { constants, lstatSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode, nullIfMissing, UserError } from '../../core/errors.ts';
import { hashOf } from '../../core/ids.ts';
import { SMALL_FILE } from '../files.ts';

/** A file at one moment. The content of a symbolic link is its target. Null stands for no file. */
export interface Version {
  hash: string;
  /** Type and permission bits, as `stat` gives them. */
  mode: number;
  load(): Promise<Buffer>;
}

export interface Transition {
  /** Absolute. */
  path: string;
  before: Version | null;
  after: Version | null;
}

const LINK_MODE = constants.S_IFLNK | 0o777;

/** What a command left where a covered file was, when that was too large to keep. */
export const UNKEPT = versionOf(Buffer.alloc(0), 0);

const REPLACEABLE_LIMIT_MB = 512;

export function versionOf(content: Buffer, mode: number): Version {
  return { hash: hashOf(content), mode, load: () => Promise.resolve(content) };
}

export function same(a: Version | null, b: Version | null): boolean {
  return a?.hash === b?.hash && a?.mode === b?.mode;
}

export function isLink(version: Version): boolean {
  return version.mode === LINK_MODE;
}

export function isRegular(version: Version | null): version is Version {
  return version !== null && (version.mode & constants.S_IFMT) === constants.S_IFREG;
}

export function modeOf(stats: Stats): number {
  return stats.isSymbolicLink() ? LINK_MODE : stats.mode;
}

export function reversed({ path, before, after }: Transition): Transition {
  return { path, before: after, after: before };
}

/** False for a path that leads through a link, or that differs in letter case from the name on disk. */
export function isReal(path: string): boolean {
  try {
    return realpathSync.native(path) === path;
  } catch (error) {
    if (!hasCode(error, 'ELOOP')) nullIfMissing(error);
    return false;
  }
}

/** False for a link to one, and for a path that leads through a link. */
export function isRealFolder(path: string): boolean {
  return isReal(path) && (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

/** The file or link that has exactly this path. Links are never followed, in any part of it. */
export function statExactly(path: string): Stats | null {
  const stats = isRealFolder(dirname(path)) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (stats?.isSymbolicLink()) return stats;
  return stats?.isFile() && isReal(path) ? stats : null;
}

export async function readVersion(path: string, stats: Stats | null): Promise<Version | null> {
  if (!stats) return null;
  if (stats.size > REPLACEABLE_LIMIT_MB * 2 ** 20) {
    throw new UserError(
      `${path} is over ${REPLACEABLE_LIMIT_MB} MB, too large to keep a copy of. Move it aside, then try again.`,
    );
  }
  if (stats.isSymbolicLink()) return versionOf(await readlink(path, 'buffer'), LINK_MODE);
  return versionOf(stats.size <= SMALL_FILE ? readFileSync(path) : await readFile(path), stats.mode);
}

export async function currentVersion(path: string): Promise<Version | null> {
  return readVersion(path, statExactly(path));
}
