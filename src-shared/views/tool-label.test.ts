import { expect, test } from 'vitest';
import { labelOfCall } from './tool-label.ts';

test.each([
  ['read_file', { path: 'a.ts', offset: 3 }, 'Read', 'a.ts'],
  ['grep', { pattern: 'x', path: 'src' }, 'Search', 'x in src'],
  ['shell', { command: 'a &&\n  b' }, 'Run', 'a && b'],
  ['shell', { command: 'x'.repeat(300), background: true }, 'Start', `${'x'.repeat(200)}…`],
  ['apply_patch', { patch: '--- a/a\n+++ b/a\n@@\n--- a/gone\n+++ /dev/null\n' }, 'Patch', 'a, gone'],
  ['use_tool', { name: 'list_dir', arguments: { path: 'src' } }, 'List', 'src'],
  ['use_tool', { name: 'list_dir', arguments: '{"path":"src"}' }, 'List', 'src'],
  ['mcp_github_search', { q: 'x' }, 'Call', 'github_search'],
  ['shell', { command: 'echo \u202Eko' }, 'Run', 'echo ⟨U+202E⟩ko'],
  ['invented', { a: 'b', c: {} }, 'invented', 'b'],
])('%s is worded for a row', (name, input, verb, target) => {
  expect(labelOfCall({ name, arguments: JSON.stringify(input) })).toEqual({ verb, target });
});

test.each(['{"path": "cut', 'null', '{"path": {}}'])('arguments %s give no target', (text) => {
  expect(labelOfCall({ name: 'read_file', arguments: text })).toEqual({ verb: 'Read', target: '' });
});
