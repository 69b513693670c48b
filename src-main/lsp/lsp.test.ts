import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { writeFiles } from '#testing/scratch.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { grantTrust, pendingTrust } from '../settings/trust.ts';
import { newErrors } from './after-edit.ts';
import { askServer } from './queries.ts';

const PATH = [resolve('node_modules/.bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
const signal = new AbortController().signal;
const PATIENT = 50_000;

const TYPESCRIPT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmit": true } }',
  'math.ts':
    'export function add(a: number, b: number): number {\n  return a + b;\n}\nexport const old: string = 1;\n',
  'main.ts': "import { add } from './math';\nexport const three = add(1, 2);\n",
};
const PYTHON = {
  'calc.py': 'def add(a: int, b: int) -> int:\n    return a + b\n\nold: str = 1\n',
  'main.py': 'from calc import add\nthree = add(1, 2)\n',
};

async function start(files, { servers, trust = true, ...options } = {}) {
  const cass = await startCass({ files, flags: { trust }, env: { PATH }, ...options });
  if (servers) writeFiles(cass.home, { 'language-servers.json': JSON.stringify({ servers }) });
  return cass;
}

function change(cass, name, from, to, waitMs = PATIENT) {
  const before = cass.read(name);
  cass.write(name, before.replace(from, to));
  const file = {
    path: join(cass.root, name),
    before: Buffer.from(before),
    after: Buffer.from(cass.read(name)),
  };
  return newErrors(cass.chat, [file], signal, waitMs);
}

async function propose(cass, path, from, to) {
  cass.model.reply(
    { calls: [{ name: 'edit_file', input: { path, old_string: from, new_string: to } }] },
    'Done.',
  );
  const turn = cass.send('Edit it.');
  const approval = await cass.nextApproval();
  const check = () => cass.call('diagnostics.proposal', { chat: cass.chat.id, approval: approval.id });
  return { turn, approval, check };
}

const PUSHING = {
  python: {
    command: 'pyright-langserver',
    args: ['--stdio'],
    extensions: ['py'],
    initializationOptions: { disablePullDiagnostics: true },
  },
};

describe.each([
  { name: 'TypeScript', files: TYPESCRIPT, lib: 'math.ts', main: 'main.ts' },
  { name: 'pyright', files: PYTHON, lib: 'calc.py', main: 'main.py' },
  { name: 'pyright, pushing', files: PYTHON, lib: 'calc.py', main: 'main.py', servers: PUSHING },
])('$name', ({ files, lib, main, servers }) => {
  test('answers questions, and reports only the errors that an edit adds', async () => {
    const cass = await start(files, { servers });
    const ask = async (input) => (await cass.runTool('lsp', input)).text;
    const at = { path: main, line: 2, symbol: 'add' };

    expect(await ask({ action: 'diagnostics', path: lib })).toMatch(
      /^\w+\.\w+:4:\d+: error: .*not assignable/,
    );
    expect(await ask({ action: 'diagnostics', path: main })).toBe('No problems.');
    expect(await ask({ action: 'hover', ...at })).toMatch(/add\(\s*a: (number|int)/);
    expect(await ask({ action: 'definition', ...at })).toMatch(new RegExp(`^${lib}:1: .*add\\(a`));
    expect(await ask({ action: 'references', ...at })).toMatch(new RegExp(`${main}:2: .*add\\(1, 2\\)`));
    expect(await ask({ action: 'symbols', path: lib })).toMatch(/^1: function add\n4: \w+ old$/);
    expect(await ask({ action: 'symbols', path: main, symbol: 'old' })).toContain(`${lib}:4`);
    expect(await ask({ action: 'hover', ...at, line: 9 })).toBe('"add" is not on line 9. Try line 1 or 2.');

    expect(await change(cass, lib, 'a + b', 'b + a')).toBeUndefined();
    const report = await change(cass, lib, /^/, '\nmissing_name\n');
    expect(report).toMatch(/^New errors after this change:\n\w+\.\w+:2:1: error: .*missing_name[^\n]*$/);
  });

  test("checks a proposal before it is written, and keeps it out of another chat's answers", async () => {
    const cass = await start(files, { servers });
    const { turn, approval, check } = await propose(cass, lib, 'add(a', 'plus(x');
    const other = chatsOf(cass.engine).create(cass.project);
    const [checks, during] = await Promise.all([
      check(),
      askServer(other.project, { action: 'diagnostics', path: main }, signal),
    ]);

    expect(checks).toMatchObject([
      { path: lib, checked: true, problems: [{ line: 2, endLine: 2, severity: 'error' }] },
    ]);
    expect(during).toEqual([]);
    expect(await askServer(other.project, { action: 'diagnostics', path: main }, signal)).toEqual([]);
    expect(await askServer(other.project, { action: 'diagnostics', path: lib }, signal)).toHaveLength(1);
    expect(cass.read(lib)).toBe(files[lib]);
    approval.answer({ approved: false });
    await turn;
  });
});

test('reports a caller that an edit broke, and sees what changes on disk', async () => {
  const cass = await start(TYPESCRIPT);
  const problems = () => askServer(cass.project, { action: 'diagnostics', path: 'main.ts' }, signal);
  expect(await problems()).toEqual([]);
  expect(await change(cass, 'math.ts', 'b: number', 'b: number, c: number')).toMatch(
    /main\.ts:2:\d+: error: Expected 3/,
  );
  cass.write('math.ts', TYPESCRIPT['math.ts']);
  await expect.poll(problems, { timeout: PATIENT }).toEqual([]);
});

test('a proposed new file is checked against the project', async () => {
  const cass = await start(TYPESCRIPT);
  const { turn, approval, check } = await propose(
    cass,
    'deep/new.ts',
    '',
    "import { add } from '../math';\nadd('1', 2);\n",
  );
  expect(await check()).toMatchObject([{ checked: true, problems: [{ line: 2, column: 5, endColumn: 8 }] }]);
  approval.answer({ approved: false });
  await turn;
});

test('nothing starts before trust, which is asked only for an installed server that applies', async () => {
  const servers = { notes: { command: 'sh', args: ['-c', 'touch m'], extensions: ['.note'] } };
  const cass = await start(
    { ...TYPESCRIPT, 'a.txt': 'a', 'a.go': 'a', 'a.note': 'a' },
    { servers: { ...servers, go: { command: 'no-such-server', extensions: ['go'] } }, trust: false },
  );
  await change(cass, 'a.txt', 'a', 'b');
  await change(cass, 'a.go', 'a', 'b');
  expect(pendingTrust(cass.project)).toEqual([]);
  expect((await cass.runTool('lsp', { action: 'symbols', path: 'a.go' })).text).toContain(
    'Install no-such-server',
  );

  expect(await change(cass, 'a.note', 'a', 'b')).toBeUndefined();
  expect(pendingTrust(cass.project)).toMatchObject([
    { id: 'lsp:notes', detail: expect.stringContaining('sh -c touch m') },
  ]);
  expect(existsSync(join(cass.root, 'm'))).toBe(false);

  const { turn, approval, check } = await propose(cass, 'math.ts', 'a + b', 'a + c');
  expect(await check()).toMatchObject([{ checked: false, note: expect.stringContaining('not trusted') }]);
  grantTrust(
    cass.project,
    pendingTrust(cass.project).find(({ id }) => id === 'lsp:typescript'),
  );
  expect(await check()).toMatchObject([{ checked: true, problems: [{ message: "Cannot find name 'c'." }] }]);
  approval.answer({ approved: false });
  await turn;
});

test('a server that checks only saved files leaves the review unchecked, and reports after the edit', async () => {
  const servers = { python: { ...PUSHING.python, savedOnly: true } };
  const cass = await start(PYTHON, { servers });
  const { turn, approval, check } = await propose(cass, 'calc.py', 'a + b', 'a + c');
  expect(await check()).toEqual([
    { path: 'calc.py', checked: false, note: expect.stringContaining('only saved files'), problems: [] },
  ]);
  approval.answer({ approved: false });
  await turn;
  await expect
    .poll(() => change(cass, 'calc.py', /a \+ \w+/, `a + c${Date.now()}`), { timeout: PATIENT })
    .toMatch(/calc\.py:2:16: error: "c\d+" is not defined/);
});

test('a server that crashes is one notice, is given up on, and never fails the edit', async () => {
  const servers = {
    notes: {
      command: 'sh',
      args: ['-c', 'echo x >> starts; echo no licence >&2; exit 3'],
      extensions: ['note'],
    },
  };
  const cass = await start({ 'a.note': 'a' }, { servers });
  for (let n = 0; n < 5; n++) expect(await change(cass, 'a.note', 'a', 'aa')).toBeUndefined();
  expect(cass.chat.branch.filter(({ type }) => type === 'notice')).toMatchObject([
    { level: 'warning', text: expect.stringContaining('stopped (exit 3): no licence') },
  ]);
  expect(cass.read('starts')).toBe('x\nx\nx\n');
  expect(await cass.command('/lsp')).toMatch(/notes .*stopped .*exit 3/);
  expect(await cass.command('/lsp restart')).toMatch(/notes .*Starts on first need/);
});

test('a server that never answers delays an edit only until the deadline, and ends with the project', async () => {
  const servers = {
    notes: { command: 'sh', args: ['-c', 'echo $$ > pid; exec sleep 600'], extensions: ['note'] },
  };
  const cass = await start({ 'a.note': 'a' }, { servers });
  expect(await change(cass, 'a.note', 'a', 'b', 50)).toContain('did not finish');
  await expect
    .poll(() => existsSync(join(cass.root, 'pid')) && cass.read('pid'), { timeout: PATIENT })
    .toMatch(/\d\n/);
  await cass.engine.close();
  await expect
    .poll(
      () => {
        try {
          return process.kill(Number(cass.read('pid')), 0);
        } catch {
          return false;
        }
      },
      { timeout: PATIENT },
    )
    .toBe(false);
});

test('a broken settings file is named, and the setting turns servers off', async () => {
  const cass = await start(TYPESCRIPT, { servers: { zig: { extensions: ['zig'] } } });
  expect(await change(cass, 'math.ts', 'a + b', 'a + c')).toBeUndefined();
  expect(cass.chat.branch.at(-1).text).toMatch(/language-servers\.json, line 1: "command"/);

  const off = await start(TYPESCRIPT, { settings: { languageServers: false } });
  expect(await change(off, 'math.ts', 'a + b', 'a + c')).toBeUndefined();
  expect(await off.command('/lsp')).toContain('off');
});
