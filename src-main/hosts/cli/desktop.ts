import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Invocation } from '../arguments.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { onStopSignal } from '../lifetime.ts';
import { printProgress } from './terminal.ts';

/** Runs Electron until it quits. Where no window can open, says why and serves a browser instead. */
export async function openDesktop(
  invocation: Invocation,
  args: string[],
  serve: () => Promise<number>,
): Promise<number> {
  const serveBecause = (reason: string): Promise<number> => {
    printProgress(`${reason}, so Cass will serve its window to a browser.`);
    return serve();
  };
  const { ELECTRON_RUN_AS_NODE: _inherited, ...env } = process.env;
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY)
    return serveBecause('There is no display');
  const electron = electronPath();
  if (!electron) return serveBecause('The Electron runtime is missing and could not be downloaded');

  // Chromium refuses to sandbox a process of root's.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const here = invocation.folder ? [] : ['--cwd', process.cwd()];
  const started = performance.now();
  const child = spawn(electron, [PACKAGE_ROOT, ...switches, ...here, ...args], { env, stdio: 'inherit' });
  let stopping = false;
  onStopSignal(() => {
    stopping = true;
    child.kill();
  });
  await once(child, 'exit');

  // A missing system library gives 127; a refused sandbox or an unreachable display gives a signal.
  const died = child.exitCode === null || child.exitCode === 127;
  if (died && !stopping && performance.now() - started < 3000)
    return serveBecause('Electron could not start');
  return child.exitCode ?? 1;
}

/** In plain Node, the `electron` package is the path of its binary, which it downloads on first use. */
function electronPath(): string | undefined {
  try {
    const path = createRequire(import.meta.url)('electron') as string;
    return existsSync(path) ? path : undefined;
  } catch {
    return undefined;
  }
}
