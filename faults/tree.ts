import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { writeFiles } from '#testing/scratch.ts';
import type { Random } from './random.ts';

/** Every file of a project, by its path with `/`. An empty folder's path ends in `/`. */
export type Tree = Record<string, string>;

export const FOLDERS = ['lib', 'src', 'test'];
const FILES_IN_FOLDER = 16;

export function firstTree(): Tree {
  const paths = FOLDERS.flatMap((folder) =>
    Array.from({ length: FILES_IN_FOLDER }, (_, index) => `${folder}/${index}.txt`),
  );
  // A few files take several writes, so that a torn one would show.
  const body = (index: number): string => 'a line that stays\n'.repeat(index % 16 === 0 ? 8000 : 5);
  return Object.fromEntries(paths.map((path, index) => [path, `${path} at first\n${body(index)}`]));
}

export function readTree(root: string, prefix = ''): Tree {
  const entries = readdirSync(join(root, prefix), { withFileTypes: true });
  const tree: Tree = entries.length === 0 && prefix ? { [prefix]: '' } : {};
  for (const entry of entries) {
    const path = prefix + entry.name;
    if (entry.isDirectory()) Object.assign(tree, readTree(root, `${path}/`));
    else tree[path] = readFileSync(join(root, path), 'utf8');
  }
  return tree;
}

export function differences(a: Tree, b: Tree): string[] {
  return Object.keys({ ...a, ...b }).filter((path) => a[path] !== b[path]);
}

/** Edits about half of the files, deletes one, and creates two, one of them in a new folder. */
export function changed(tree: Tree, name: string, random: Random): Tree {
  const next = { ...tree };
  const paths = Object.keys(tree)
    .filter((path) => FOLDERS.includes(dirname(path)))
    .sort();
  for (const path of paths) if (random.oneIn(2)) next[path] = tree[path]!.replace(/.*/, `${path} at ${name}`);
  delete next[random.pick(paths.filter((path) => !path.endsWith('/0.txt')))];
  for (const path of [`${random.pick(FOLDERS)}/${name}.txt`, `${name}/new.txt`]) next[path] = `${path}\n`;
  return next;
}

/** What a model would call to make the change: a read of each file, then one patch. */
export function callsBetween(before: Tree, after: Tree): { name: string; input: unknown }[] {
  const patchOf = (path: string): string =>
    createTwoFilesPatch(
      path in before ? `a/${path}` : '/dev/null',
      path in after ? `b/${path}` : '/dev/null',
      before[path] ?? '',
      after[path] ?? '',
      undefined,
      undefined,
      { headerOptions: FILE_HEADERS_ONLY },
    );
  const paths = differences(before, after);
  return [
    ...paths
      .filter((path) => path in before)
      .map((path) => ({ name: 'read_file', input: { path, limit: 1 } })),
    { name: 'apply_patch', input: { patch: paths.map(patchOf).join('') } },
  ];
}

/** A command that makes the change by renames, so that it leaves no torn file of its own when it is cut short. */
export function commandBetween(before: Tree, after: Tree, workshop: string): string {
  const paths = differences(before, after);
  const written = paths.filter((path) => path in after);
  writeFiles(join(workshop, 'source'), Object.fromEntries(written.map((path) => [path, after[path]!])));
  const copy = `'${workshop}/copy'`;
  const moves = [...new Set(written.map(dirname))].map((folder) =>
    FOLDERS.includes(folder) ? `mv ${copy}/${folder}/* ${folder}` : `mv ${copy}/${folder} .`,
  );
  const removals = paths.filter((path) => !(path in after)).map((path) => `rm ${path}`);
  return [`cp -R '${workshop}/source' ${copy}`, ...moves, ...removals].join(' && ');
}
