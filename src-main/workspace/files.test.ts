import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { makeScratch, runGit, writeFiles } from '#testing/scratch.ts';
import { searchFiles } from './file-search.ts';
import { MAX_WHOLE_FILE, readWhole, writeAtomically } from './files.ts';
import { currentGitBranch, git } from './git.ts';
import { displayPath, isInside, resolvePath } from './paths.ts';

function scratch(options) {
  const made = makeScratch(options);
  onTestFinished(made.remove);
  return made;
}

test('paths lead where the system would take them, even when nothing is there yet', () => {
  const { root, outside } = scratch({ files: { '..odd': '' } });
  mkdirSync(join(outside, 'deep'));
  symlinkSync(join(outside, 'deep'), join(root, 'link'));
  symlinkSync('../OUT/gone', join(root, 'dangling'));
  symlinkSync('loop', join(root, 'loop'));

  expect(resolvePath(root, 'link/new/f')).toBe(join(outside, 'deep/new/f'));
  expect(resolvePath(root, 'link/../f')).toBe(join(outside, 'f'));
  expect(resolvePath(root, 'missing/../link/f')).toBe(join(outside, 'deep/f'));
  expect(resolvePath(root, 'dangling')).toBe(join(outside, 'gone'));
  expect(() => resolvePath(root, 'loop/f')).toThrow('loop of symbolic links');
  expect(() => resolvePath(root, 'a\0b')).toThrow('not a valid path');
  expect([root, join(root, '..odd'), `${root}2`, outside].map((path) => isInside(root, path))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([root, join(root, 'a', 'b'), outside].map((path) => displayPath(root, path))).toEqual([
    '.',
    'a/b',
    outside,
  ]);
});

test('a write keeps the mode and the link, and leaves nothing behind', async () => {
  const { root } = scratch({ files: { 'run.sh': 'old' } });
  chmodSync(join(root, 'run.sh'), 0o751);
  symlinkSync('run.sh', join(root, 'link'));
  await writeAtomically(join(root, 'link'), 'new');
  await writeAtomically(join(root, 'a/b/big'), Buffer.alloc(300_000), 0o600);
  await expect(writeAtomically(join(root, 'run.sh/x'), '')).rejects.toThrow('is a file, not a folder');

  expect(readFileSync(join(root, 'run.sh'), 'utf8')).toBe('new');
  expect(statSync(join(root, 'run.sh')).mode & 0o777).toBe(0o751);
  expect(statSync(join(root, 'a/b/big'))).toMatchObject({ size: 300_000, mode: 0o100600 });
  expect(lstatSync(join(root, 'link')).isSymbolicLink()).toBe(true);
  expect(readdirSync(root)).toEqual(['a', 'link', 'run.sh']);
});

test('folders, pipes and huge files get a clear answer', async () => {
  const { root } = scratch({ files: { huge: '' } });
  truncateSync(join(root, 'huge'), MAX_WHOLE_FILE + 1);
  execFileSync('mkfifo', [join(root, 'pipe')]);
  await expect(readWhole(root)).rejects.toThrow('is a folder');
  await expect(readWhole(join(root, 'pipe'))).rejects.toThrow('is a pipe');
  await expect(writeAtomically(join(root, 'pipe'), '')).rejects.toThrow('is a pipe');
  await expect(readWhole(join(root, 'huge'))).rejects.toThrow('32 MB limit');
  expect(await readWhole(join(root, 'huge/x'))).toBeNull();
});

test('git runs no program that the repository names, and leaves its index alone', async () => {
  const files = { '.gitattributes': '*.txt filter=a=b diff=d\n', 'a.txt': 'one\n', 'same.txt': 'same\n' };
  const { root, outside, userHome } = scratch({ files, git: true });
  const marker = join(outside, 'm');
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.d.textconv',
    'diff.d.command',
    'filter.a=b.clean',
    'filter.a=b.smudge',
  ])
    runGit(root, 'config', key, `touch ${marker}; cat`);
  runGit(root, 'config', 'filter.a=b.required', 'true');
  writeFiles(root, { 'a.txt': 'two\n', '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${marker}\n` });
  chmodSync(join(root, '.git/hooks/post-checkout'), 0o755);
  utimesSync(join(root, 'same.txt'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));

  const run = (...args) => git(root, args, { env: { PATH: process.env.PATH, HOME: userHome } });
  expect(await run('status', '--short')).toBe(' M a.txt\n');
  expect(await run('diff')).toContain('-one\n+two');
  expect(await run('show')).toContain('+one');
  expect(await run('blame', 'a.txt')).toContain('two');
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
  await run('worktree', 'add', '-b', 'side', join(outside, 'tree'));
  expect(existsSync(marker)).toBe(false);
  await expect(run('log', 'nowhere')).rejects.toThrow('unknown revision');

  mkdirSync(join(root, 'sub'));
  const branches = [join(root, 'sub'), join(outside, 'tree'), userHome].map(currentGitBranch);
  expect(await Promise.all(branches)).toEqual(['main', 'side', undefined]);
});

test('file search ranks names first, skips ignored files and notices new ones', async () => {
  const names = ['src/chat/view.ts', 'src/chat.ts', 'docs/the-chat.md', 'src/cheat-sheet.ts', 'dist/chat.js'];
  const cass = await startCass({
    files: { ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'dist' },
  });
  const search = async (query, limit = 10) =>
    (await searchFiles(cass.project, query, limit)).map(({ path, isFolder }) => path + (isFolder ? '/' : ''));
  expect(await search('Chat')).toEqual([
    'src/chat/',
    'src/chat.ts',
    'docs/the-chat.md',
    'src/chat/view.ts',
    'src/cheat-sheet.ts',
  ]);
  expect(await search('', 2)).toEqual(['docs/', 'src/']);
  cass.write('fresh.ts', '');
  expect(await search('fresh')).toEqual(['fresh.ts']);
});

test('file search in a large project lists again when its index is old', async () => {
  const files = Object.fromEntries(Array.from({ length: 3100 }, (_, n) => [`f${n}`, '']));
  const cass = await startCass({ files });
  expect(await searchFiles(cass.project, 'f30', 2)).toMatchObject([{ path: 'f30' }, { path: 'f300' }]);
  cass.write('newcomer', '');
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await searchFiles(cass.project, 'newc', 5)).toEqual([{ path: 'newcomer', isFolder: false }]);
});
