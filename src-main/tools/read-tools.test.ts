import { appendFileSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { runGit, writeFiles } from '#testing/scratch.ts';
import { specOf } from '../agent/toolbox.ts';
import { hashOf } from '../core/ids.ts';
import { projectAt } from '../core/project.ts';
import gitHistory from './git-history.tool.ts';
import { builtInTools } from './index.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('');
const textOf = (cass, name) => async (input) => (await cass.runTool(name, input)).text;

test('the file tools are described briefly, since every step pays for it', () => {
  const names = [
    'read_file',
    'write_file',
    'edit_file',
    'apply_patch',
    'list_dir',
    'glob',
    'grep',
    'git_history',
  ];
  const specs = builtInTools.filter(({ name }) => names.includes(name)).map(specOf);
  expect(specs).toHaveLength(8);
  expect(JSON.stringify(specs).length).toBeLessThan(3200);
});

describe('read_file', () => {
  test('numbers lines, and records the version that was seen', async () => {
    const content = '\uFEFFa\r\nb\r\n\r\nd';
    const cass = await startCass({
      files: { f: content, empty: '', 'x.bin': '\0', 'p.png': Buffer.from(PIXEL, 'base64') },
    });
    const read = textOf(cass, 'read_file');
    expect(await cass.runTool('read_file', { path: 'f', offset: 2, limit: 2 })).toMatchObject({
      text: '2\tb\n3\t\n[Lines 2-3 of 4. Continue with offset=4.]',
      seen: [{ path: join(cass.root, 'f'), hash: hashOf(content), lines: [2, 3] }],
    });
    expect(await read({ path: 'f', offset: 0 })).toBe('1\ta\n2\tb\n3\t\n4\td');
    expect(await read({ path: 'f', offset: 5 })).toContain('ends before line 5, at line 4');
    expect(await read({ path: 'f', offset: -1 })).toContain('negative');
    expect(await read({ path: 'empty' })).toBe('[The file is empty.]');
    expect(await read({ path: 'x.bin' })).toContain('binary file of 1 B');
    expect(await read({ path: '.' })).toContain('is a folder');
    expect(await cass.runTool('read_file', { path: 'p.png' })).toMatchObject({
      text: 'The image p.png.',
      images: [{ name: 'p.png' }],
    });
  });

  test('following its notes gives every line once, within the limit', async () => {
    const cass = await startCass({
      files: { f: numbered(700), wide: `${'x'.repeat(9000)}\nb\n` },
      settings: { modelResultLimit: 4000 },
    });
    const lines = [];
    for (let offset = 1; offset;) {
      const text = await textOf(cass, 'read_file')({ path: 'f', offset });
      expect(text.length).toBeLessThanOrEqual(4000);
      lines.push(...text.match(/(?<=^\d+\t).*/gm));
      offset = Number(/offset=(\d+)/.exec(text)?.[1]);
    }
    expect(`${lines.join('\n')}\n`).toBe(numbered(700));
    expect(await textOf(cass, 'read_file')({ path: 'wide' })).toMatch(
      /^1\tx+\n\[Line 1 is too long.*offset=2/,
    );
  });

  test.each(['utf8', 'utf16le'])('reads a range of a huge %s file', async (encoding) => {
    const cass = await startCass({ files: { log: Buffer.from('\uFEFFfirst\n', encoding) } });
    const block = Buffer.from(`${'é'.repeat(511)}\r\n`.repeat(1000), encoding);
    for (let n = 0; n < 34; n++) appendFileSync(join(cass.root, 'log'), block);
    appendFileSync(join(cass.root, 'log'), Buffer.from('almost\nlast', encoding));
    const read = textOf(cass, 'read_file');
    expect(await read({ path: 'log', limit: 1 })).toMatch(/^1\tfirst\n\[Lines 1-1 of a 33\.\d MB file/);
    expect(await read({ path: 'log', offset: 34_002 })).toBe('34002\talmost\n34003\tlast');
    expect(await read({ path: 'log', offset: 50_000 })).toContain('ends before');
  });
});

const TREE = {
  '.gitignore': 'dist/\n*.gen.ts\n',
  '.github/ci.yml': 'needle',
  '.env': 'needle=secret',
  '.env.example': 'needle=',
  'keys/SERVER.PEM': 'needle secret',
  '.ssh/config': 'needle secret',
  'dist/out.ts': 'needle',
  'src/a.gen.ts': 'needle',
  'src/b.ts': 'one\r\nneedle\r\nthree\r\n',
  'src/(shop)/[id].ts': '--needle',
  'x.bin': '\0needle',
};

test('list_dir gives folders first, with sizes and links', async () => {
  const cass = await startCass({ files: { 'b/x': '', 'a.txt': 'x'.repeat(1536) } });
  symlinkSync('b', join(cass.root, 'link'));
  expect(await textOf(cass, 'list_dir')({})).toBe('b/\na.txt (1.5 KB)\nlink -> b');
  expect(await textOf(cass, 'list_dir')({ path: 'a.txt' })).toContain('not a folder');
});

describe.each([false, true])('with git: %s', (git) => {
  test('glob honours ignore files, and finds dotfiles', async () => {
    const cass = await startCass({ files: TREE, git });
    const glob = textOf(cass, 'glob');
    expect(await glob({ pattern: '*.{ts,yml}' })).toBe('.github/ci.yml\nsrc/(shop)/[id].ts\nsrc/b.ts');
    expect(await glob({ pattern: 'src/(shop)/[id].ts' })).toBe('src/(shop)/[id].ts');
    expect(await glob({ pattern: join(cass.root, 'src/*.ts') })).toBe('src/b.ts');
    expect(await glob({ pattern: '*.ts', path: 'dist' })).toBe('dist/out.ts');
    expect(await glob({ pattern: '**/HEAD' })).toContain('No files match');
  });

  test('grep skips ignored, binary and secret files, whatever it is given', async () => {
    const cass = await startCass({ files: TREE, git });
    writeFiles(cass.outside, { f: 'needle secret' });
    symlinkSync(cass.outside, join(cass.root, 'out'));
    symlinkSync('.env', join(cass.root, 'alias.txt'));
    const grep = textOf(cass, 'grep');
    expect(await grep({ pattern: 'needle' })).toBe(
      '.env.example:1:needle=\n.github/ci.yml:1:needle\nsrc/(shop)/[id].ts:1:--needle\nsrc/b.ts:2:needle',
    );
    expect(await grep({ pattern: 'needle$', glob: '*.ts' })).toBe(
      'src/(shop)/[id].ts:1:--needle\nsrc/b.ts:2:needle',
    );
    for (const glob of ['.env', '*.PEM', '**', '!*.ts', '.ssh/*'])
      expect(await grep({ pattern: 'secret', glob })).toMatch(/^No matches/);

    const headless = await startCass({ files: TREE, interactive: false, flags: { yes: true } });
    for (const path of ['.env', '.ssh'])
      expect(await textOf(headless, 'grep')({ pattern: '.', path })).toContain('may hold secrets');
    cass.chat.configure({ mode: 'full-access' });
    expect(await grep({ pattern: 'secret', glob: '.env' })).toBe('.env:1:needle=secret');
  });
});

test('grep takes any pattern as a pattern, and bounds its output', async () => {
  const cass = await startCass({ files: { ...TREE, many: numbered(50_000), 'min.js': 'z'.repeat(100_000) } });
  const grep = textOf(cass, 'grep');
  expect(await grep({ pattern: '--needle' })).toBe('src/(shop)/[id].ts:1:--needle');
  expect(await grep({ pattern: '(?i)NEEDLE', path: 'src/b.ts', context: 1 })).toBe(
    'src/b.ts-1-one\nsrc/b.ts:2:needle\nsrc/b.ts-3-three',
  );
  expect(await grep({ pattern: 'one\\s*\\nneedle', path: 'src', glob: 'src/*.ts' })).toBe(
    'src/b.ts:1:one\nsrc/b.ts:2:needle',
  );
  expect(await grep({ pattern: '(?<=-)needle' })).toContain('[id].ts');
  expect(await grep({ pattern: 'needle', glob: '*.none' })).toMatch(/^No matches/);
  expect(await grep({ pattern: 'call(' })).toContain('unclosed group');
  expect(await grep({ pattern: 'needle', path: 'x.bin' })).toContain('binary file');
  expect(await grep({ pattern: 'line' })).toMatch(/many:200:line 200\n\[Stopped after 200 matches/);
  expect((await grep({ pattern: 'zz' })).length).toBeLessThan(500);
});

describe('git_history', () => {
  const files = {
    'app/a.txt': 'one\n',
    'other.txt': 'elsewhere\n',
    'é dir/prod.env': 'hunter1\n',
    '.env': 'hunter2\n',
  };

  test('reads in read-only mode, with secrets left out', async () => {
    const cass = await startCass({ files, git: true, flags: { mode: 'read-only' } });
    writeFiles(cass.root, { 'app/a.txt': 'two\n', '.env': 'hunter3\n' });
    const git = textOf(cass, 'git_history');
    expect(await git({ action: 'status' })).toBe('## main\n M .env\n M app/a.txt');
    expect(await git({ action: 'log', revision: 'main' })).toMatch(/^\w+ \d{4}-\d\d-\d\d Test .*: Start$/);
    expect(await git({ action: 'blame', path: 'app/a.txt', revision: 'HEAD' })).toMatch(/Test .* 1\) one/);
    expect(await git({ action: 'diff', staged: true })).toBe('Nothing to show.');
    expect(await git({ action: 'diff', revision: 'HEAD..' })).toBe('Nothing to show.');
    const [diff, show] = [await git({ action: 'diff' }), await git({ action: 'show' })];
    expect(diff).toContain('-one\n+two');
    expect(show).toContain('+elsewhere');
    expect(diff + show).not.toContain('hunter');
    cass.chat.configure({ mode: 'full-access' });
    expect(await git({ action: 'diff' })).toContain('+hunter3');
  });

  test('no argument can write, or reach a secret or a file outside the project', async () => {
    const cass = await startCass({ files, git: true, interactive: false, flags: { yes: true } });
    const blob = runGit(cass.root, 'rev-parse', 'HEAD:.env').trim();
    const attempts = [
      ...['--output=m', 'HEAD..--output=m', 'HEAD:.env', ':.env', blob, `${blob}..${blob}`].flatMap(
        (revision) => ['show', 'diff', 'log'].map((action) => ({ action, revision })),
      ),
      { action: 'blame', path: '.env' },
      { action: 'diff', path: cass.outside },
    ];
    for (const input of attempts) {
      const { status, text } = await cass.runTool('git_history', input);
      expect({ input, status, leaked: text.includes('hunter') }).toEqual({
        input,
        status: 'error',
        leaked: false,
      });
    }
    expect(existsSync(join(cass.root, 'm'))).toBe(false);

    const chat = {
      engine: cass.engine,
      access: 'read-only',
      project: projectAt(cass.engine, join(cass.root, 'app')),
    };
    const inApp = async (input) => (await gitHistory.run(input, { chat })).text;
    expect(await inApp({ action: 'show' })).toMatch(/^(?![^]*other)[^]*\+one/);
    expect(await inApp({ action: 'show', path: ':/other.txt' })).not.toContain('elsewhere');
  });

  test('says when there is no repository', async () => {
    expect(await textOf(await startCass(), 'git_history')({ action: 'diff' })).toContain(
      'not a git repository',
    );
  });
});

test('a glob may be a list', async () => {
  const cass = await startCass({ files: { 'a.ts': 'x', 'b/c.tsx': 'x', 'd.js': 'x', 'e,f': 'x' } });
  expect((await cass.runTool('grep', { pattern: 'x', glob: '*.ts, *.tsx' })).text).toBe(
    'a.ts:1:x\nb/c.tsx:1:x',
  );
  expect((await cass.runTool('glob', { pattern: 'e,f' })).text).toBe('e,f');
});
