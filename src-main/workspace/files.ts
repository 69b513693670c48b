import {
  chmodSync,
  chownSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { readFile, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { hasCode, nullIfMissing, UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { resolvePath } from './paths.ts';

export const MAX_WHOLE_FILE = 32 * 1024 * 1024;
/** Up to this size, a blocking call is over sooner than a trip through the thread pool. */
export const SMALL_FILE = 256 * 1024;
const RENAME_TRIES = 6;

const CAUSES: Record<string, string> = {
  EACCES: 'permission was denied. Check its owner and mode',
  EPERM: 'the system does not permit it. Check whether it is locked',
  EBUSY: 'another program holds it. Close that program',
  EROFS: 'its disk is read-only',
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  ENAMETOOLONG: 'its name is too long. Choose a shorter one',
  ENOTDIR: 'part of its path is a file, not a folder',
  EEXIST: 'part of its path is a file, not a folder',
  ELOOP: 'it is a loop of symbolic links',
};

/** Puts the system's failures that a person can fix into words, and leaves the rest as they are. */
export function explainFailure(error: unknown, verb: string, path: string): unknown {
  const cause = Object.entries(CAUSES).find(([code]) => hasCode(error, code))?.[1];
  return cause ? new UserError(`Cannot ${verb} ${path}: ${cause}.`, { cause: error }) : error;
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${' KMG'[power]}B`;
}

/** Null when nothing is there. */
export function statPath(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch (error) {
    return nullIfMissing(explainUnlessMissing(error, path));
  }
}

/** Null when nothing is there. Refuses folders, and the pipes and devices that a read would hang on. */
export function statFile(path: string): Stats | null {
  const stats = statPath(path);
  if (!stats || stats.isFile()) return stats;
  if (stats.isDirectory()) throw new UserError(`${path} is a folder. Name a file in it.`);
  throw new UserError(`${path} is a pipe, socket or device. Only regular files can be read or written.`);
}

export async function readWhole(path: string): Promise<Buffer | null> {
  const stats = statFile(path);
  if (!stats) return null;
  if (stats.size > MAX_WHOLE_FILE)
    throw new UserError(
      `${path} is ${formatSize(stats.size)}, over the ${formatSize(MAX_WHOLE_FILE)} limit for a whole file. ` +
        'Read it in ranges, and change it with a command.',
    );
  try {
    return stats.size <= SMALL_FILE ? readFileSync(path) : await readFile(path);
  } catch (error) {
    return nullIfMissing(explainUnlessMissing(error, path));
  }
}

function explainUnlessMissing(error: unknown, path: string): unknown {
  return hasCode(error, 'ENOTDIR') ? error : explainFailure(error, 'read', path);
}

/**
 * A reader sees the old content or the new, never part of it. Writes through symbolic links, and keeps the
 * file's owner and, unless `mode` is given, its mode.
 */
export async function writeAtomically(
  path: string,
  content: Uint8Array | string,
  mode?: number,
): Promise<void> {
  const target = resolvePath('.', path);
  const existing = statFile(target);
  const partial = join(dirname(target), `.cass-${newId()}.tmp`);
  const keptMode = mode ?? existing?.mode;
  const options = { flag: 'wx', mode: keptMode === undefined ? 0o666 : 0o600 };
  try {
    if (!existing) mkdirSync(dirname(target), { recursive: true });
    if (content.length <= SMALL_FILE) writeFileSync(partial, content, options);
    else await writeFile(partial, content, options);
    if (existing) keepOwner(partial, existing);
    if (keptMode !== undefined) chmodSync(partial, keptMode & 0o7777);
    await replace(partial, target);
  } catch (error) {
    await unlink(partial).catch(() => {});
    throw explainFailure(error, 'write', path);
  }
}

function keepOwner(path: string, { uid, gid }: Stats): void {
  if (!process.getuid || (uid === process.getuid() && gid === process.getgid?.())) return;
  try {
    chownSync(path, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOSYS')) throw error;
  }
}

/** On Windows, virus scanners and indexers hold a new file for a moment. */
async function replace(partial: string, target: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return renameSync(partial, target);
    } catch (error) {
      const held = process.platform === 'win32' && hasCode(error, 'EPERM', 'EBUSY', 'EACCES');
      if (!held || tries === RENAME_TRIES) throw error;
      await delay(20 * tries);
    }
  }
}
