import { expect, test } from 'vitest';
import { withoutMarkup } from './without-markup.ts';

test.each([
  ['## **Done.** See [`a<b>`](https://example.com)', 'Done. See a<b>'],
  ['2 * 3 in snake_case_name & `**/*.ts`', '2 * 3 in snake_case_name & **/*.ts'],
])('%s', (line, words) => expect(withoutMarkup(line)).toBe(words));
