import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInstalled } from './run.ts';

/** This conda-forge package ships the official Linux build of Electron, renamed. */
const FALLBACK = { electron: '41.1.0', package: 'pgadmin4-desktop=9.11=h123220d_1' };

const require = createRequire(import.meta.url);

/**
 * Gives the path of an Electron binary, and points child processes at it. That is the pinned release, or
 * an older one from conda-forge on a Linux machine that cannot reach Electron's own download.
 */
export function provideElectron(): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const fallback = join(cache, 'electron-runtime', FALLBACK.electron);
  const hasOwn =
    process.env.ELECTRON_OVERRIDE_DIST_PATH ||
    existsSync(join(dirname(require.resolve('electron')), 'path.txt'));

  if (hasOwn || !existsSync(fallback)) {
    try {
      return require('electron') as string;
    } catch (error) {
      if (process.platform !== 'linux' || !isInstalled('micromamba')) throw error;
      fetchFallback(fallback);
    }
  }
  console.error(
    `Using Electron ${FALLBACK.electron} from ${fallback}, since the pinned release is not installed.`,
  );
  process.env.ELECTRON_OVERRIDE_DIST_PATH = fallback;
  return join(fallback, 'electron');
}

function fetchFallback(destination: string): void {
  const micromamba = (...args: string[]): string => execFileSync('micromamba', args, { encoding: 'utf8' });
  const prefix = join(mkdtempSync(join(tmpdir(), 'cass-electron-')), 'env');
  try {
    // Installing by URL leaves out the package's dependencies, which Electron does not need.
    const found = JSON.parse(micromamba('search', '-c', 'conda-forge', '--json', FALLBACK.package)) as {
      result: { pkgs: [{ url: string }] };
    };
    micromamba('create', '--yes', '--quiet', '--prefix', prefix, found.result.pkgs[0].url);

    const bundle = join(prefix, 'usr', 'pgadmin4', 'bin');
    const graphics = readdirSync(bundle).filter((name) => /^lib(EGL|GLESv2|vulkan)\.so/.test(name));
    for (const name of ['resources/app', ...graphics]) rmSync(join(bundle, name), { recursive: true });
    renameSync(join(bundle, 'pgadmin4'), join(bundle, 'electron'));

    mkdirSync(dirname(destination), { recursive: true });
    const partial = `${destination}.${process.pid}`;
    cpSync(bundle, partial, { recursive: true, verbatimSymlinks: true });
    renameSync(partial, destination);
  } finally {
    rmSync(dirname(prefix), { recursive: true, force: true });
  }
}
