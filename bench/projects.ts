// Large projects are slow to make, so each is made once and put back after every run.
import { cpSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '#testing/built-app.ts';
import { makeScratch, runGit, writeFiles } from '#testing/scratch.ts';

/** A number of small source files, or a copy of Cass's own `node_modules`, committed as `vendor`. */
export type ProjectKind = number | 'dependencies';

const made = new Map<ProjectKind, string>();

export function sourcePath(index: number): string {
  return `src/part${Math.floor(index / 100)}/file${index}.js`;
}

export function firstLine(value: string): string {
  return `export const value = '${value}';`;
}

export function projectOf(kind: ProjectKind): string {
  const root = made.get(kind) ?? makeProject(kind);
  made.set(kind, root);
  runGit(root, 'reset', '--quiet', '--hard');
  runGit(root, 'clean', '--quiet', '-dfx');
  return root;
}

function makeProject(kind: ProjectKind): string {
  const scratch = makeScratch({ git: true });
  const { root } = scratch;
  process.on('exit', () => scratch.remove());
  const helpers = Array.from({ length: 20 }, (_, n) => `export const helper${n} = (x) => x + ${n};\n`).join(
    '',
  );
  for (let index = 0; index < (kind === 'dependencies' ? 50 : kind); index++) {
    writeFiles(root, { [sourcePath(index)]: `${firstLine(`old_${index}_`)}\n${helpers}` });
  }
  if (kind === 'dependencies') {
    cpSync(realpathSync(join(CHECKOUT, 'node_modules')), join(root, 'vendor'), {
      recursive: true,
      verbatimSymlinks: true,
    });
  }
  // One pack, not compressed, takes a fraction of the time of a file for each object.
  runGit(
    root,
    '-c',
    'core.bigFileThreshold=1',
    '-c',
    'core.compression=0',
    '-c',
    'core.safecrlf=false',
    'add',
    '--all',
  );
  runGit(root, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Add the files');
  return root;
}
