import { execFileSync, spawnSync } from 'node:child_process';
import { provideElectron } from './electron-runtime.ts';
import { isInstalled } from './run.ts';

const PROGRAMS = ['git', 'bwrap', 'xvfb-run', 'xauth', 'ps'];
const DEBIAN_PACKAGES =
  'git, bubblewrap, xvfb, xauth, procps, libgtk-3-0t64 | libgtk-3-0, libnss3, libasound2t64 | libasound2, libgbm1';

/** Gets what the tests need: Electron and, on Linux, its libraries, a virtual display and the sandbox. */
export function prepareMachine(): void {
  const electron = provideElectron();
  if (process.platform !== 'linux') return;
  const lacksLibraries = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout.includes('not found');
  if (!lacksLibraries && PROGRAMS.every(isInstalled)) return;

  if (process.getuid?.() !== 0 || !isInstalled('apt-get')) {
    console.error('The tests need some system packages. On Debian or Ubuntu, run:');
    console.error(`  sudo apt-get satisfy '${DEBIAN_PACKAGES}'`);
    process.exit(1);
  }
  const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const;
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['satisfy', '-qq', '--no-install-recommends', DEBIAN_PACKAGES], options);
}

/** On Linux, windows open on a virtual display, where they take nobody's focus. */
export function withDisplay(command: string[]): string[] {
  if (process.platform !== 'linux') return command;
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24', ...command];
}
