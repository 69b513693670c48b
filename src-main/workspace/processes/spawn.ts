import type { ChildProcess, SpawnOptions } from 'node:child_process';
import type { Socket } from 'node:net';
// Node's own spawn cannot start the .cmd files that `npx` and its like are on Windows.
import spawn from 'cross-spawn';
import type { Engine } from '../../core/engine.ts';
import { perOwner, type Owner } from '../../core/owner.ts';
import { killTree, signalGroup } from './process-tree.ts';

const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Each line of its input lists the live process groups. The input ends when Cass does, however it dies. */
const WATCHDOG = `
while read -r line; do live=$line; done
[ -n "$live" ] || exit 0
for group in $live; do kill -s TERM -- "-$group"; done
sleep 1
for group in $live; do kill -s KILL -- "-$group"; done`;

const watchdogOf = perOwner((engine: Engine) => {
  const groups = new Set<number>();
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a watchdog, commands still end on cancel and on quit.
  watchdog.on('error', () => {}).unref();
  const input = (watchdog.stdin as Socket).on('error', () => {}).unref();
  const report = (): void => {
    input.write(`${[...groups].join(' ')}\n`);
    if (engine.closed && groups.size === 0) input.end();
  };
  engine.onClose(report);
  return (group: number): (() => void) => {
    groups.add(group);
    report();
    return () => {
      groups.delete(group);
      report();
    };
  };
});

/** Starts a process whose whole tree ends with `owner`, or with Cass if Cass is killed. */
export function spawnOwned(
  owner: Engine | (Owner & { engine: Engine }),
  file: string,
  args: readonly string[],
  options: SpawnOptions,
): ChildProcess {
  const guard = HAS_PROCESS_GROUPS ? watchdogOf('engine' in owner ? owner.engine : owner) : undefined;
  const child = spawn(file, args, { ...options, detached: HAS_PROCESS_GROUPS, windowsHide: true });
  const { pid } = child;
  if (pid === undefined) return child;

  const unguard = guard?.(pid);
  const disown = owner.onClose(() => endTree(child));
  child.once('close', () => {
    // The group's number may be reused from here on, so this is the last safe moment to signal it.
    if (HAS_PROCESS_GROUPS) signalGroup(pid, 'SIGTERM');
    unguard?.();
    disown();
  });
  return child;
}

/** Ends a process from `spawnOwned` and all that it started. Never rejects. */
export async function endTree(child: ChildProcess): Promise<void> {
  const exited = child.exitCode !== null || child.signalCode !== null;
  if (child.pid === undefined || (exited && child.stdio.every((stream) => !stream || stream.destroyed)))
    return;
  await killTree(child.pid);
  // A daemon that got away may hold the pipes for ever.
  for (const stream of child.stdio) stream?.destroy();
}
