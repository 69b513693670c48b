import { dirname } from 'node:path/posix';
import { temporaryVariables, type Policy } from './policy.ts';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.bsd.dirhelper" "com.apple.logd"))
(allow file-write* file-ioctl (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/dtracehelper") (subpath "/dev/fd"))`;

/** Paths travel as parameters, so that no file name can become part of the profile. The last match holds. */
export function seatbeltLauncher({ workspace, temporary, gitFolders, readOnly, hidden }: Policy): string[] {
  // Rules go by path, so moving a folder would take what is in it out from under them.
  const pinned = new Set(gitFolders);
  for (const path of [...gitFolders, ...readOnly, ...hidden])
    for (let folder = dirname(path); folder.startsWith(`${workspace}/`); folder = dirname(folder))
      pinned.add(folder);
  const rules = [
    ...[workspace, temporary].map((path) => ({
      path,
      rule: '(allow file-read-data file-write* (subpath PATH))',
    })),
    ...[...pinned].map((path) => ({ path, rule: '(deny file-write-unlink (literal PATH))' })),
    ...readOnly.map((path) => ({
      path,
      rule: '(allow file-read-data (subpath PATH)) (deny file-write* (subpath PATH))',
    })),
    ...hidden.map((path) => ({ path, rule: '(deny file-read-data file-write* (subpath PATH))' })),
  ].sort((a, b) => a.path.split('/').length - b.path.split('/').length);
  const profile = [BASE, ...rules.map(({ rule }, index) => rule.replaceAll('PATH', `(param "P${index}")`))];
  return [
    ...['/usr/bin/env', ...temporaryVariables(temporary), '/usr/bin/sandbox-exec', '-p', profile.join('\n')],
    ...rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]),
  ];
}
