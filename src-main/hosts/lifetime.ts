import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Owner } from '../core/owner.ts';

const CLOSE_DEADLINE_MS = 8000;

/** A cleanup that hangs must not keep Cass from quitting. */
export async function closeInTime(owner: Owner): Promise<void> {
  await Promise.race([owner.close(), delay(CLOSE_DEADLINE_MS, undefined, { ref: false })]);
}

/** Calls `stop` with the shell's status for the first signal. A second signal ends the process at once. */
export function onStopSignal(stop: (status: number) => void): void {
  let stoppedAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      const status = 128 + constants.signals[signal];
      if (stoppedAt === undefined) {
        stoppedAt = performance.now();
        stop(status);
      } else if (performance.now() - stoppedAt > 500) {
        // One Ctrl+C arrives twice within that time: from the terminal, and passed on by npm or the launcher.
        process.exit(status);
      }
    });
  }
}
