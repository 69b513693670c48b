import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '#testing/scratch.ts';
import { CommandOutput } from './output.ts';

test('long output is saved whole, without a secret, however the pieces split it', async () => {
  const scratch = makeScratch();
  onTestFinished(() => scratch.remove());
  const conceal = (text) => text.replaceAll('sk-secret-key', '[hidden]');
  const text = 'line 😀 KEY=sk-secret-key, more\n'.repeat(5000) + 'sk-secret-key';
  const characters = Array.from(text);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 500, max: 70_000 }), async (size) => {
      const output = new CommandOutput({ path: join(scratch.home, 'log'), conceal });
      for (let at = 0; at < characters.length; at += size)
        await output.add(characters.slice(at, at + size).join(''));
      await output.close();
      expect(readFileSync(output.savedAt, 'utf8') === conceal(text)).toBe(true);
    }),
    { seed: 5, numRuns: 25 },
  );
});
