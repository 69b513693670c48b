import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { hasCode, nullIfMissing } from './errors.ts';

/** A lock is created and then written, so one that is empty for less than this is still being taken. */
const WRITING_MS = 1000;

export type LockAttempt = { release(): void } | { holder: number };

/** Takes a lock file without waiting for a living holder. A dead holder's lock is taken at once. */
export function tryLock(path: string): LockAttempt {
  const mine = `${process.pid} ${birthOf(process.pid)}`;
  for (;;) {
    try {
      writeFileSync(path, mine, { flag: 'wx', mode: 0o600 });
      return { release: () => rmSync(path, { force: true }) };
    } catch (error) {
      // On a full disk the file is made, and stays empty.
      if ((error as NodeJS.ErrnoException).syscall === 'write') rmSync(path, { force: true });
      if (!hasCode(error, 'EEXIST')) throw error;
    }
    const theirs = readLock(path);
    if (theirs === null || (theirs === '' && isNew(path))) continue;
    const [pid = 0, birth = 0] = theirs.split(' ').map(Number);
    if (isAlive(pid, birth)) return { holder: pid };
    // Another process may have taken the dead lock over meanwhile.
    if (readLock(path) === theirs) rmSync(path, { force: true });
  }
}

function readLock(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    return nullIfMissing(error);
  }
}

function isNew(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return !stats || Math.abs(Date.now() - stats.mtimeMs) < WRITING_MS;
}

function isAlive(pid: number, birth: number): boolean {
  try {
    return (
      pid > 0 &&
      process.kill(pid, 0) &&
      Math.abs(birthOf(pid) - birth) <= (process.platform === 'linux' ? 0 : 60)
    );
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EPERM')) return false;
    throw error;
  }
}

/** Tells a process from a later one with the same id: by its start on Linux, elsewhere by the time of boot. */
function birthOf(pid: number): number {
  if (process.platform !== 'linux') return Math.round(Date.now() / 1000 - uptime());
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? Number.NaN : Number(fields[19]);
}
