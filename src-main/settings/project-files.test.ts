import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { writeJsonFile } from './json-file.ts';
import { ensureCassFolder } from './project-files.ts';

test('.cass ignores itself in git', async () => {
  const cass = await startCass({ git: true, files: { 'a.txt': 'a' } });
  writeJsonFile(join(ensureCassFolder(cass.project), 'todos.json'), []);
  expect(execFileSync('git', ['status', '--porcelain'], { cwd: cass.root, encoding: 'utf8' })).toBe('');
});

test('a .cass that is a link is not written through', async () => {
  const cass = await startCass();
  symlinkSync(cass.outside, join(cass.root, '.cass'), 'junction');
  expect(() => ensureCassFolder(cass.project)).toThrow('is a file or a link');
  expect(readdirSync(cass.outside)).toEqual([]);
});
