import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { hasCode } from './errors.ts';

export type LockAttempt = { release(): void } | { holder: number };

/** Takes a lock file without waiting. A dead holder's lock is taken at once. */
export function tryLock(path: string): LockAttempt {
  for (;;) {
    try {
      writeFileSync(path, `${process.pid} ${birthOf(process.pid)}`, { flag: 'wx', mode: 0o600 });
      return { release: () => rmSync(path, { force: true }) };
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
    const holder = livingHolder(path);
    if (holder !== undefined) return { holder };
    rmSync(path, { force: true });
  }
}

function livingHolder(path: string): number | undefined {
  try {
    const [pid = 0, birth = 0] = readFileSync(path, 'utf8').split(' ').map(Number);
    if (!(pid > 0)) return undefined;
    process.kill(pid, 0);
    return Math.abs(birthOf(pid) - birth) <= (process.platform === 'linux' ? 0 : 60) ? pid : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EPERM')) return undefined;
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
