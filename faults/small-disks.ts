import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const DISK_BYTES = 16 * 2 ** 20;
export const BALLAST = '.ballast';

/** A mount namespace where some folders are small disks of their own, and whose user is not root. Linux only. */
export interface SmallDisks {
  /** Runs a command inside. */
  wrapper: string[];
  /** The path by which this process reaches `path` inside. */
  reach(path: string): string;
  /** Takes all of a disk's space, less `spare` blocks. */
  fill(folder: string, spare?: number): void;
  free(folder: string): void;
  close(): Promise<unknown>;
}

export async function makeSmallDisks(folders: string[]): Promise<SmallDisks> {
  const user = ['--unshare-user', '--uid', '1000', '--gid', '1000'];
  const disks = folders.flatMap((folder) => ['--size', String(DISK_BYTES), '--tmpfs', folder]);
  // The disks last as long as this shell, which ends with its input.
  const holder = spawn('bwrap', [...user, '--dev-bind', '/', '/', ...disks, 'sh', '-c', 'echo $$; read _'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(holder, 'exit');
  const { value: pid } = await createInterface(holder.stdout)[Symbol.asyncIterator]().next();
  assert(typeof pid === 'string', 'bubblewrap could not make a namespace');

  const reach = (path: string): string => `/proc/${pid}/root${path}`;
  return {
    wrapper: ['nsenter', '--target', pid, '--user', '--mount', '--preserve-credentials'],
    reach,
    fill(folder, spare = 0) {
      const { bavail, bsize } = statfsSync(reach(folder));
      writeFileSync(reach(join(folder, BALLAST)), Buffer.alloc((bavail - spare) * bsize));
    },
    free: (folder) => rmSync(reach(join(folder, BALLAST))),
    close() {
      holder.stdin.end();
      return exited;
    },
  };
}
