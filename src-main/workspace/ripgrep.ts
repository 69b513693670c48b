import { spawn } from 'node:child_process';
import { UserError } from '../core/errors.ts';
import { withSlashes } from './paths.ts';

/** Ignore files count with or without git. Dotfiles are searched, but not a repository's own store. */
const WALK = [
  '--no-config',
  '--hidden',
  '--no-require-git',
  '--no-messages',
  '--no-ignore-messages',
  '--glob=!.git',
];

interface RipgrepOptions {
  cwd: string;
  /** What ends each record of the output. */
  separator: '\0' | '\n';
  signal?: AbortSignal;
}

/** Runs the bundled ripgrep until it ends or `take` returns false. */
export async function ripgrep(
  args: string[],
  { cwd, separator, signal }: RipgrepOptions,
  take: (record: string) => boolean,
): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep');
  signal?.throwIfAborted();
  const child = spawn(rgPath, [...WALK, ...args], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });

  let [rest, complaint, stopped] = ['', '', false];
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stopped) return;
    const records = (rest + text).split(separator);
    rest = records.pop() ?? '';
    stopped = !records.every((record) => take(record));
    if (stopped) child.kill();
  });
  const code = await new Promise((resolve, reject) => {
    child
      .on('close', resolve)
      .on('error', (error) => reject(signal?.aborted ? (signal.reason as Error) : error));
  });
  // Status 2 with nothing said is a file that could not be read, and the rest of the search stands.
  if (code === 2 && complaint) throw new UserError(complaint.replace(/^rg: /, '').trim());
}

/** Calls `take` with each file under `folder` that no ignore file excludes, until it returns false. */
export function walkFiles(
  folder: string,
  signal: AbortSignal | undefined,
  take: (path: string) => boolean,
): Promise<void> {
  return ripgrep(['--files', '--null'], { cwd: folder, separator: '\0', signal }, (path) =>
    take(withSlashes(path)),
  );
}

/** Relative paths with forward slashes, in no order. Symbolic links are left out. */
export async function listFiles(root: string, signal?: AbortSignal): Promise<string[]> {
  const files: string[] = [];
  await walkFiles(root, signal, (path) => files.push(path) > 0);
  return files;
}
