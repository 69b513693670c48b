import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** Runs a program in the foreground, passing signals on, and gives its exit status. */
export async function run([file, ...args]: string[], cwd?: string): Promise<number> {
  const child = spawn(file ?? '', args, { cwd, stdio: 'inherit' });
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  await once(child, 'exit');
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  return child.exitCode ?? 1;
}

/** The command for a package's program. Windows cannot spawn npm's shims without a shell. */
export function binOf(name: string, program = name): string[] {
  const manifest = require.resolve(`${name}/package.json`);
  const { bin } = require(manifest) as { bin: string | Record<string, string> };
  return [process.execPath, join(dirname(manifest), typeof bin === 'string' ? bin : (bin[program] ?? ''))];
}

export function isInstalled(program: string): boolean {
  return spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
}
