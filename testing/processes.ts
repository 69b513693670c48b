import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export function pidsIn(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}

/** Only its parent hears of a process's end, so this has to poll. */
export async function expectGone(pids: number[]): Promise<void> {
  expect(pids).not.toEqual([]);
  await expect.poll(() => pids.filter(isRunning), { timeout: 5000 }).toEqual([]);
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to reap an orphan.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'latin1').includes(') Z ');
  } catch {
    return false;
  }
}
