import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requestJson } from './json.ts';

test('a request is the same JSON whether or not it is long enough to be written in parts', async () => {
  const message = fc.oneof(fc.jsonValue(), fc.constant({ image: 'é'.repeat(600_000) }));
  const body = fc.record({
    model: fc.string(),
    tools: fc.jsonValue(),
    messages: fc.array(message, { maxLength: 5 }),
  });
  await fc.assert(
    fc.asyncProperty(body, async (value) => {
      expect(String(await requestJson(value)) === JSON.stringify(value)).toBe(true);
    }),
    { seed: 1, numRuns: 30 },
  );
});
