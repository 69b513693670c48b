import { expect, test } from 'vitest';
import { PREFERENCE_SPECS } from '#shared/preferences.ts';
import { formatValue, parseNumber, parseValue } from './preference-text.ts';

test.each([
  ['24000', 24_000],
  [' 1,200,000 ', 1_200_000],
  ['$2.50', 2.5],
  ['.5', 0.5],
  ['70 %', 70],
  ['', undefined],
])('reads "%s"', (text, number) => {
  expect(parseNumber(text)).toBe(number);
});

test.each(['1,5', '0,125', '-1', '1e3', '0x10', 'ten', '.'])('refuses "%s"', (text) => {
  expect(() => parseNumber(text)).toThrow('is not a number');
});

test('each typed default reads back as itself', () => {
  for (const [, { control, default: value }] of PREFERENCE_SPECS) {
    if (control.type !== 'switch' && control.type !== 'choice')
      expect(parseValue(control, formatValue(control, value))).toEqual(value ?? null);
  }
});
