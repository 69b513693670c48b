import { accessSync, constants } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Engine } from '../../core/engine.ts';
import { newId } from '../../core/ids.ts';
import { perOwner } from '../../core/owner.ts';
import { endTree, spawnOwned } from './spawn.ts';

const LOGIN_TIMEOUT_MS = 5000;
/** These describe the login shell itself, not the user's set-up. */
const SHELL_STATE = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL']);

const adoptionOf = perOwner((_engine: Engine): { done?: Promise<void> } => ({}));

/**
 * An app started from the desktop lacks what the user's shell profile sets, above all PATH. This adds it to
 * `engine.env`. A start from a terminal has it already, and skips the cost. Never rejects.
 */
export function adoptLoginEnvironment(engine: Engine): Promise<void> {
  return (adoptionOf(engine).done ??= process.platform === 'win32' ? Promise.resolve() : adopt(engine));
}

export async function loginEnvironment(engine: Engine): Promise<NodeJS.ProcessEnv> {
  await adoptionOf(engine).done;
  return engine.env;
}

/** Relative entries of PATH are skipped, so that a project cannot supply the program. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return foldersOf(env.PATH ?? env.Path)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

async function adopt(engine: Engine): Promise<void> {
  const { env } = engine;
  const login = await readLoginVariables(engine).catch(() => new Map<string, string>());
  // What the launch put on PATH stays in front, as a virtual environment does; system folders do not.
  const loginFolders = foldersOf(login.get('PATH'));
  const launchFolders = foldersOf(env.PATH).filter((folder) => !loginFolders.includes(folder));
  for (const [name, value] of login) if (!SHELL_STATE.has(name)) env[name] ??= value;
  env.PATH = [...new Set([...launchFolders, ...loginFolders])].join(delimiter);
}

async function readLoginVariables(engine: Engine): Promise<Map<string, string>> {
  // Profiles print greetings, so marks set the variables apart.
  const mark = newId();
  const script = `printf ${mark}; /usr/bin/env -0; printf ${mark}`;
  const shell = engine.env.SHELL || userInfo().shell || '/bin/sh';
  const child = spawnOwned(engine, shell, ['-i', '-l', '-c', script], {
    cwd: '/',
    env: engine.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let output = '';
  await new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => void endTree(child), LOGIN_TIMEOUT_MS);
    child.on('error', reject).on('close', () => {
      clearTimeout(timer);
      resolve();
    });
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.split(mark).length < 3) return;
      clearTimeout(timer);
      resolve();
    });
  });
  const entries = (output.split(mark)[1] ?? '').split('\0').filter((entry) => entry.includes('='));
  return new Map(entries.map((entry) => entry.split(/=(.*)/s, 2) as [string, string]));
}

function foldersOf(path: string | undefined): string[] {
  return path?.split(delimiter).filter(Boolean) ?? [];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
