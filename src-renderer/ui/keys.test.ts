import { expect, test } from 'vitest';
import { isShortcut } from './keys.ts';

const press = (key, code, held) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

test.each([
  ['Dvorak', press('j', 'KeyC', { ctrlKey: true }), 'Ctrl+J', 'Ctrl+C'],
  ['Russian', press('щ', 'KeyO', { ctrlKey: true }), 'Ctrl+O', 'Ctrl+Shift+O'],
  ['German', press('/', 'Digit7', { ctrlKey: true, shiftKey: true }), 'Ctrl+/', 'Ctrl+7'],
  ['French', press('&', 'Digit1', { ctrlKey: true }), 'Ctrl+1', 'Ctrl+2'],
  ['macOS', press('√', 'KeyV', { altKey: true }), 'Alt+V', 'V'],
])('a shortcut is recognised on a %s keyboard', (_layout, pressed, meant, other) => {
  expect([isShortcut(pressed, meant), isShortcut(pressed, other)]).toEqual([true, false]);
});
