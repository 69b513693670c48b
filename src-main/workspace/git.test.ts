import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch, runGit, writeFiles } from '#testing/scratch.ts';
import { git } from './git.ts';

test.each(['lfs.extension.x.clean', 'lfs.customtransfer.x.path'])(
  "the user's own filter is not handed the program in a repository's %s",
  async (key) => {
    const scratch = makeScratch({ git: true, files: { a: 'one\n', '.gitattributes': 'a filter=mine\n' } });
    onTestFinished(() => scratch.remove());
    const { root, userHome } = scratch;
    // As Git LFS does, this filter runs what the setting names.
    writeFiles(userHome, {
      '.gitconfig': `[filter "mine"]\nclean = "touch filtered; $(git config ${key}); cat"\n`,
    });
    runGit(root, 'config', key, 'touch m');
    writeFiles(root, { a: 'two\n' });

    expect(await git(root, ['diff'], { env: { PATH: process.env.PATH, HOME: userHome } })).toContain('+two');
    expect(['filtered', 'm'].map((name) => existsSync(join(root, name)))).toEqual([true, false]);
  },
);
