import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { restore, shell } from '#testing/checkpoints.ts';

function sizeOf(folder) {
  const names = readdirSync(folder, { recursive: true });
  return names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

test('beside a 5 GB file and 50,000 small ones, a step stores only what it changed', async () => {
  const small = Array.from({ length: 50_000 }, (_, index) => [`${index % 100}/${index}`, `${index}\n`]);
  const cass = await startCass({ files: { ...Object.fromEntries(small), a: '0\n', 'big.bin': '' } });
  truncateSync(join(cass.root, 'big.bin'), 5 * 2 ** 30);
  for (let round = 1; round <= 10; round++) await shell(cass.chat, `echo ${round} > a`);

  const store = join(cass.project.stateFolder, 'checkpoints');
  expect(await cass.command('/diff')).toContain('(over 32 MB): big.bin');
  expect(sizeOf(join(store, 'steps'))).toBeLessThan(20_000);
  expect(sizeOf(store)).toBeLessThan(10 * 2 ** 20);
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe('9\n');
}, 180_000);
