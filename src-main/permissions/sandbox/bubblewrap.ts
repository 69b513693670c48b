import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { findProgram } from '../../workspace/processes/environment.ts';
import { temporaryVariables, type Policy } from './policy.ts';
import { unixSocketFilter } from './seccomp.ts';

const FILTER_DESCRIPTOR = '9';

/** `scratch` is a folder that the sandbox cannot write to. */
export function bubblewrapLauncher(policy: Policy, scratch: string, env: NodeJS.ProcessEnv): string[] {
  const program = findProgram('bwrap', env);
  if (!program) throw new UserError('The sandbox needs bubblewrap. Install the package "bubblewrap".');
  const filter = join(scratch, 'filter');
  writeFileSync(filter, unixSocketFilter());
  return [
    ...['/bin/sh', '-c', `exec "$@" ${FILTER_DESCRIPTOR}<"$0"`, filter, program],
    ...['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--seccomp', FILTER_DESCRIPTOR],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--bind', policy.temporary, '/tmp'],
    ...mounts(policy),
    ...temporaryVariables('/tmp').flatMap((variable) => ['--setenv', ...variable.split('=')]),
    ...['--chdir', policy.workspace, '--'],
  ];
}

function mounts({ workspace, gitFolders, readOnly, hidden }: Policy): string[] {
  const kindOf = (path: string): 'folder' | 'file' | undefined => {
    try {
      return statSync(path).isDirectory() ? 'folder' : 'file';
    } catch {
      return undefined;
    }
  };
  // Only what exists can be mounted over.
  for (const folder of gitFolders) mkdirSync(join(folder, 'hooks'), { recursive: true });
  const hiddenFolders = [...new Set(hidden)].filter((path) => kindOf(path) === 'folder');
  const steps = [
    ...[workspace, ...gitFolders].map((path) => ['--bind', path, path]),
    ...readOnly.filter((path) => path !== workspace && kindOf(path)).map((path) => ['--ro-bind', path, path]),
    ...hiddenFolders.map((path) => ['--tmpfs', path]),
    ...hidden.filter((path) => kindOf(path) === 'file').map((path) => ['--ro-bind', '/dev/null', path]),
  ];
  const depth = (step: string[]): number => step.at(-1)?.split('/').length ?? 0;
  return [
    ...steps.sort((a, b) => depth(a) - depth(b)).flat(),
    ...hiddenFolders.flatMap((path) => ['--remount-ro', path]),
  ];
}
