import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

const GRACE_MS = 1000;
const POLL_MS = 20;

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

/** Asks the process group `leader` and all that it started to end, then forces what is left. */
export async function killTree(leader: number): Promise<void> {
  if (process.platform === 'win32') {
    // By its bare name, Windows would look for it in the working folder first, which may be the project.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    // It fails when the process has ended already.
    await promisify(execFile)(taskkill, ['/pid', String(leader), '/t', '/f'], { windowsHide: true }).catch(
      () => {},
    );
    return;
  }
  const groups = new Set([leader]);
  addDescendantGroups(groups, await liveProcesses());
  for (const group of groups) signalGroup(group, 'SIGTERM');
  for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline; await delay(POLL_MS)) {
    const processes = await liveProcesses();
    addDescendantGroups(groups, processes);
    if (!processes.some(({ group }) => groups.has(group))) break;
  }
  for (const group of groups) signalGroup(group, 'SIGKILL');
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The group has ended, or belongs to another user now.
  }
}

/** A child can leave its group, as `setsid` and job control do. Its parent still gives it away. */
function addDescendantGroups(groups: Set<number>, processes: ProcessEntry[]): void {
  const groupOf = new Map(processes.map(({ pid, group }) => [pid, group]));
  for (let known = 0; known < groups.size;) {
    known = groups.size;
    for (const { parent, group } of processes) if (groups.has(groupOf.get(parent) ?? -1)) groups.add(group);
  }
}

async function liveProcesses(): Promise<ProcessEntry[]> {
  const rows = await (process.platform === 'linux' ? rowsFromProc() : rowsFromPs()).catch(() => []);
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, state]) => state !== undefined && !state.startsWith('Z'))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
}

/** Containers often lack `ps`. */
async function rowsFromProc(): Promise<string[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const stats = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/stat`, 'latin1').catch(() => '')));
  return stats.map((stat) => stat.replace(/\(.*\)/s, ''));
}

async function rowsFromPs(): Promise<string[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', '-o', 'pid=,state=,ppid=,pgid=']);
  return stdout.split('\n');
}
