import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { MANY_FILES, restore, shell } from '#testing/checkpoints.ts';

test.each([
  ['scanned', {}],
  ['watched', MANY_FILES],
])('a private folder comes back private (%s)', async (_name, files) => {
  const cass = await startCass({ files: { ...files, 'keys/k': 'k' } });
  await shell(cass.chat, 'chmod 700 keys');
  await shell(cass.chat, 'mv keys moved');
  await restore(cass, { kind: 'undo' });
  expect(statSync(join(cass.root, 'keys')).mode & 0o777).toBe(0o700);
  await restore(cass, { kind: 'redo' });
  expect(statSync(join(cass.root, 'moved')).mode & 0o777).toBe(0o700);
});

test('an undo says that it cannot bring back the history of a nested repository', async () => {
  const cass = await startCass({ files: { 'inner/a': 'a' } });
  await shell(cass.chat, 'git init -q inner');
  await shell(cass.chat, 'rm -rf inner');
  expect((await restore(cass, { kind: 'undo' })).caveats).toEqual([expect.stringContaining('inner/.git')]);
});
