// These read /proc, and give NaN on a system without it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

function mebibytes(path: string, field: string): number {
  if (!existsSync(path)) return NaN;
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(path, 'utf8'))?.[1]) / 1024;
}

export function peakRss(pid?: number): number {
  return mebibytes(`/proc/${pid}/status`, 'VmHWM');
}

export function summedPss(pids: (number | undefined)[]): number {
  return pids.reduce<number>((sum, pid) => sum + mebibytes(`/proc/${pid}/smaps_rollup`, 'Pss'), 0);
}

/** The time that a process's threads have spent on a CPU. */
export function cpuMilliseconds(pid?: number): number {
  const folder = `/proc/${pid}/task`;
  if (!existsSync(folder)) return NaN;
  const nanoseconds = readdirSync(folder).map((id) =>
    parseInt(readFileSync(`${folder}/${id}/schedstat`, 'utf8')),
  );
  return nanoseconds.reduce((sum, one) => sum + one, 0) / 1e6;
}
