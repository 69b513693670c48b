import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Engine } from '../../core/engine.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { perOwner, type Owner } from '../../core/owner.ts';
import type { Project } from '../../core/project.ts';
import { loginEnvironment } from '../../workspace/processes/environment.ts';
import { bubblewrapLauncher } from './bubblewrap.ts';
import { policyFor, type Policy } from './policy.ts';
import { seatbeltLauncher } from './seatbelt.ts';

const PROBE_TIMEOUT_MS = 5000;

export interface Sandbox {
  /** The program and arguments to put before the shell's. */
  launcher: string[];
  tidy: () => Promise<void>;
}

/** Commands share `temporary`, as they would share `/tmp`. */
const scratchOf = perOwner((owner: Owner) => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cass-sandbox-')));
  const temporary = join(scratch, 'tmp');
  mkdirSync(temporary);
  // A command may have left files that cannot be deleted, which must not fail the quit.
  owner.onClose(() => rm(scratch, { recursive: true, force: true }).catch(() => {}));
  return { scratch, temporary };
});

export async function prepareSandbox(project: Project, signal: AbortSignal): Promise<Sandbox> {
  const { scratch, temporary } = scratchOf(project);
  const policy = await policyFor(project, temporary, signal);
  // Bubblewrap cannot guard a name that does not exist yet, and this one would send git to other hooks.
  const absent = policy.gitFolders
    .map((folder) => join(folder, 'commondir'))
    .filter((path) => !existsSync(path));
  return {
    launcher: launcherFor(policy, scratch, await loginEnvironment(project.engine)),
    tidy: async () =>
      void (await Promise.all(absent.map((path) => rm(path, { force: true, recursive: true })))),
  };
}

/** Tries the real thing, since kernels and containers forbid it in many ways. Gives the reason for a failure. */
export async function probeSandbox(engine: Engine): Promise<string | undefined> {
  try {
    const { scratch, temporary } = scratchOf(engine);
    const env = await loginEnvironment(engine);
    const policy = { workspace: temporary, temporary, gitFolders: [], readOnly: [], hidden: [] };
    const [file = '', ...args] = launcherFor(policy, scratch, env);
    await promisify(execFile)(file, [...args, '/bin/sh', '-c', ':'], { env, timeout: PROBE_TIMEOUT_MS });
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    return `This system does not let the sandbox start: ${messageOf(error).trim().split('\n').at(-1)}`;
  }
}

function launcherFor(policy: Policy, scratch: string, env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'linux') return bubblewrapLauncher(policy, scratch, env);
  if (process.platform === 'darwin') return seatbeltLauncher(policy);
  throw new UserError('The sandbox works on Linux and macOS only. On Windows, run Cass in WSL 2 to get it.');
}
