import { expect, it } from 'vitest';
import { harmOf } from './destructive.ts';
import { parsePowerShell } from './powershell.ts';

const commandsIn = (line) => parsePowerShell(line).commands.map((words) => words.map(({ text }) => text));

it('reads plain PowerShell commands, and every part of a chain', () => {
  expect(
    commandsIn(String.raw`cd api; npm test src\a.ts -t "a b" 2>&1 | .\count.exe 'c' && git status`),
  ).toEqual([
    ['cd', 'api'],
    ['npm', 'test', String.raw`src\a.ts`, '-t', 'a b'],
    [String.raw`.\count.exe`, 'c'],
    ['git', 'status'],
  ]);
});

it.each([
  'echo $(ni m)',
  'echo (ni m)',
  'echo "$(ni m)"',
  'echo a & ni m',
  'echo a\nni m',
  'echo a > m',
  'echo “a”',
  `echo 'a;b'`,
  'npm test "a&m"',
  'npm test %X%',
  'cat .e*',
  `cat '.e*'`,
  `cat .e'nv'`,
  String.raw`cat \\host\share\f`,
  `'git' status`,
])('does not claim to understand %j', (line) => {
  expect(parsePowerShell(line).understood).toBe(false);
});

it("tells PowerShell's recursive deletes from plain ones", () => {
  const isHarmful = (line) => harmOf(commandsIn(line)[0]) !== undefined;
  const harmful = ['Remove-Item src -Recurse -Force', 'ri -r src', 'RD /S src'];
  const plain = ['Remove-Item -Force a', 'rm -LiteralPath a -ErrorAction Stop'];
  expect([...harmful, ...plain].filter(isHarmful)).toEqual(harmful);
});
