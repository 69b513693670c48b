import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments, UsageError, withoutForeignSwitches } from './arguments.ts';

const parse = (line) => parseArguments(line.split(' ').filter(Boolean));

test.each([
  ['', { command: 'open', folder: undefined }],
  ['some/where', { command: 'open', folder: resolve('some/where') }],
  ['./run', { command: 'open', folder: resolve('run') }],
  ['--resume', { command: 'list' }],
  ['--resume --cwd x', { command: 'list', folder: resolve('x') }],
  ['--resume abc123', { command: 'open', resume: 'abc123' }],
  ['serve --port 80 x', { command: 'serve', port: 80, folder: resolve('x') }],
  ['--plan run fix it', { command: 'run', prompt: 'fix it', flags: { plan: true } }],
  ['run -', { command: 'run', prompt: '-' }],
  ['run -- --help', { command: 'run', prompt: '--help' }],
  ['run x --allow a --allow b --full-access', { flags: { allow: ['a', 'b'], mode: 'full-access' } }],
])('cass %s', (line, expected) => {
  expect(parse(line)).toMatchObject(expected);
});

test.each([
  ['--colour', /--colour/],
  ['--model', /--model/],
  ['--cwd=', /--cwd needs a value/],
  ['--allow a&&b', /not a rule/],
  ['--yes', /cass run/],
  ['run x --port 1', /cass serve/],
  ['run x --resume', /needs a chat's id/],
  ['--resume ../x', /needs a chat's id/],
  ['serve --port 70000', /0 to 65535/],
  ['--context-window 8k', /whole number/],
  ['--base-url localhost:8080', /needs a URL/],
  ['--read-only --full-access', /Choose one/],
  ['fix the bug', /cass run PROMPT/],
])('cass %s is wrong usage', (line, message) => {
  expect(() => parse(line)).toThrow(UsageError);
  expect(() => parse(line)).toThrow(message);
});

test("Chromium's switches are dropped, and a mistyped option of Cass's is not", () => {
  const args = ['--inspect=0', '--no-sandbox', '-psn_0_1', '.', '--model=a', '--readonly', '-'];
  expect(withoutForeignSwitches(args)).toEqual(['.', '--model=a', '--readonly', '-']);
});
