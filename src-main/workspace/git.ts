import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { hasCode, UserError } from '../core/errors.ts';

export interface GitOptions {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  input?: string | Uint8Array;
  /** Ends git after this many bytes of output, and gives what came so far. */
  limit?: number;
}

type Setting = [key: string, value: string];

const ALWAYS: Setting[] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['core.quotePath', 'false'],
  ['color.ui', 'false'],
  ['log.showSignature', 'false'],
  ['diff.autoRefreshIndex', 'false'],
  ['diff.submodule', 'short'],
  ['submodule.recurse', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
];

/** Settings that name a program under a key of the repository's choosing, and a harmless value for each. */
const PROGRAMS: [key: RegExp, value: string][] = [
  [/^filter\..*\.(?:clean|smudge|process)$/, ''],
  [/^filter\..*\.required$/, 'false'],
  [/^merge\..*\.driver$/, 'git merge-file %A %O %B'],
  [/^gpg\.(?:.*\.)?(?:program|defaultkeycommand)$/, 'false'],
  [/^(?:commit|tag)\.gpgsign$/, 'false'],
  // Git LFS is the user's own filter, but it takes programs from the repository's settings.
  [/^lfs\.(?:extension\..*\.(?:clean|smudge)|customtransfer\..*\.path)$/, 'false'],
  [/^hook\..*\.command$/, 'true'],
];

/** A submodule has a configuration of its own, so git must not look into one. */
const NO_DRIVERS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'];
const FLAGS: Record<string, string[]> = {
  diff: NO_DRIVERS,
  'diff-files': NO_DRIVERS,
  'diff-index': NO_DRIVERS,
  log: NO_DRIVERS,
  show: NO_DRIVERS,
  blame: ['--no-textconv'],
  status: ['--ignore-submodules=dirty'],
};

/** These never run a program, so the repository's configuration need not be read first. */
const INERT = new Set(['rev-parse', 'symbolic-ref', 'merge-base', 'check-ignore', 'config', 'init']);

/**
 * Gives git's output, or throws a `UserError` with what git said. It runs no program that the repository's
 * configuration names, uses no network and takes no optional lock.
 */
export async function git(cwd: string, args: string[], options: GitOptions): Promise<string> {
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
  const command = args[at] ?? '';
  const settings = INERT.has(command) ? ALWAYS : [...ALWAYS, ...(await disarm(cwd, options))];
  return run(cwd, args.toSpliced(at + 1, 0, ...(FLAGS[command] ?? [])), settings, options);
}

async function disarm(cwd: string, { env, signal }: GitOptions): Promise<Setting[]> {
  const list = await run(cwd, ['config', '--list', '--show-scope', '--name-only', '-z'], [], { env, signal });
  return [...list.matchAll(/([^\0]*)\0([^\0]*)\0/g)].flatMap(([, scope, key = '']): Setting[] => {
    const value = PROGRAMS.find(([pattern]) => pattern.test(key))?.[1];
    return value === undefined || scope === 'global' || scope === 'system' ? [] : [[key, value]];
  });
}

function run(cwd: string, args: string[], settings: Setting[], options: GitOptions): Promise<string> {
  const { signal, input, limit = Infinity } = options;
  signal?.throwIfAborted();
  const env: NodeJS.ProcessEnv = {
    ...options.env,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: '',
    GIT_EDITOR: ':',
  };
  // Unlike `-c`, `--config-env` takes a key with an equals sign in it.
  const overrides = settings.map(([key, value], index) => {
    env[`CASS_GIT_${index}`] = value;
    return `--config-env=${key}=CASS_GIT_${index}`;
  });

  return new Promise((resolveOutput, reject) => {
    // Windows looks for a program in the working folder first, so git starts outside the project.
    const child = spawn('git', ['-C', resolve(cwd), '--no-pager', ...overrides, ...args], {
      cwd: dirname(process.execPath),
      env,
      signal,
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    let [size, complaint] = [0, ''];
    child.stdout.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) child.kill();
    });
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (complaint = (complaint + text).slice(-4000)));
    // Git may finish without reading its input.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => {
      if (signal?.aborted) reject(signal.reason as Error);
      else
        reject(
          hasCode(error, 'ENOENT') ? new UserError('git is not on the PATH. Install it to use this.') : error,
        );
    });
    child.on('close', (code) => {
      const output = Buffer.concat(chunks).toString();
      if (code === 0 || size > limit) resolveOutput(output);
      else reject(new UserError(complaint.trim() || output.trim() || `git ended with status ${code}.`));
    });
  });
}

/** Undefined outside a repository and on a detached HEAD. Reads files, which is quicker than starting git. */
export async function currentGitBranch(root: string): Promise<string | undefined> {
  const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const dotGit = join(root, '.git');
  const linked = /^gitdir: (.+)/.exec(await read(dotGit))?.[1];
  const head = await read(join(linked ? resolve(root, linked) : dotGit, 'HEAD'));
  if (head) return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1];
  return dirname(root) === root ? undefined : currentGitBranch(dirname(root));
}

/** Git writes an unusual path in double quotes, with C's escapes. */
export function unquoteGitPath(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replaceAll(/\\([0-7]{3}|.)/g, (_escape, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
