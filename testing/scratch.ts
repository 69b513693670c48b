import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export type Files = Record<string, string | Uint8Array>;

export interface Scratch {
  /** The project. */
  root: string;
  /** A folder beside the project, named `OUT`. */
  outside: string;
  /** For `CASS_HOME`. */
  home: string;
  /** For `HOME`, so that no test sees the developer's own files. */
  userHome: string;
  remove(): void;
}

export function makeScratch({ files = {}, git = false }: { files?: Files; git?: boolean } = {}): Scratch {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'cass-')));
  const folder = (name: string): string => {
    mkdirSync(join(base, name));
    return join(base, name);
  };
  const root = folder('project');
  writeFiles(root, files);
  if (git) {
    runGit(root, 'init', '--quiet', '--initial-branch=main');
    runGit(root, 'config', 'user.name', 'Test');
    runGit(root, 'config', 'user.email', 'test@example.com');
    runGit(root, 'add', '--all');
    runGit(root, 'commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message', 'Start');
  }
  return {
    root,
    outside: folder('OUT'),
    home: folder('cass-home'),
    userHome: folder('user'),
    remove: () => rmSync(base, { recursive: true, force: true, maxRetries: 3 }),
  };
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), content);
  }
}

export function runGit(cwd: string, ...args: string[]): string {
  return execFileSync('git', ['-c', 'gc.auto=0', ...args], { cwd, encoding: 'utf8' });
}
