import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { permit } from './permit.ts';
import { isSecret } from './secrets.ts';

const tools = {
  read: { name: 'read', effect: 'read', paths: (path) => [path] },
  write: { name: 'write', effect: 'edit', paths: (path) => [path] },
  shell: { name: 'shell', effect: 'command', command: (input) => input },
  mcp: { name: 'mcp_docs_search', effect: 'external' },
};

/** Gives 'yes', 'no', or the question, which it then rejects. */
async function attempt(cass, tool, input, chat = cass.chat) {
  let question;
  const stop = cass.engine.listen(() => {
    const [waiting] = chat.top.live.approvals;
    if (!waiting || question) return;
    question = waiting;
    chat.top.answer(waiting.id, { approved: false });
  });
  const { allowed } = await permit(chat, tools[tool], input, new AbortController().signal).finally(stop);
  return question ?? (allowed ? 'yes' : 'no');
}
const outcome = async (...args) => {
  const result = await attempt(...args);
  return typeof result === 'string' ? result : 'ask';
};

describe('the access table', () => {
  it.each([
    ['read', 'a.ts', 'yes yes yes'],
    ['read', '../OUT/f', 'ask ask yes'],
    ['read', '../project-two/f', 'ask ask yes'],
    ['read', '.env', 'ask ask yes'],
    ['read', 'api/.ENV.local', 'ask ask yes'],
    ['read', '.env.example', 'yes yes yes'],
    ['read', '.git/config', 'yes yes yes'],
    ['read', '../cass-home/global.md', 'yes yes yes'],
    ['read', '../cass-home/skills/a/SKILL.md', 'yes yes yes'],
    ['read', '../user/.claude/skills/a/SKILL.md', 'yes yes yes'],
    ['read', '../cass-home/providers.json', 'ask ask yes'],
    ['write', 'a.ts', 'no yes yes'],
    ['write', '.gitignore', 'no yes yes'],
    ['write', '.cass/memory/a.md', 'no yes yes'],
    ['write', '.cass/skills/a/SKILL.md', 'no yes yes'],
    ['write', '../OUT/f', 'no ask yes'],
    ['write', '../cass-home/global.md', 'no ask yes'],
    ['write', '.env', 'no ask yes'],
    ['write', '.git/hooks/pre-commit', 'no ask yes'],
    ['write', 'lib/.GIT/config', 'no ask yes'],
    ['write', '.git./config', 'no ask yes'],
    ['write', '.Cass/mcp.json', 'no ask yes'],
    ['write', '.cass/memory/../hooks.json', 'no ask yes'],
    ['write', '.yaac/skills/a.md', 'no ask yes'],
    ['write', '.husky/pre-commit', 'no ask yes'],
    ['write', '.MCP.json', 'no ask yes'],
    ['shell', { line: 'ls' }, 'no ask yes'],
    ['shell', { line: 'rm -r a' }, 'no ask ask'],
    ['mcp', {}, 'no ask yes'],
  ])('%s %j: %s', async (tool, input, expected) => {
    const cass = await startCass();
    const outcomes = [];
    for (const mode of ['read-only', 'workspace-edit', 'full-access']) {
      cass.chat.configure({ mode });
      outcomes.push(await outcome(cass, tool, input));
    }
    expect(outcomes.join(' ')).toBe(expected);
  });

  it('lets the bundled docs be read, and never written', async () => {
    const cass = await startCass({ flags: { mode: 'full-access' } });
    const page = join(cass.engine.docs, 'safety.md');
    expect(await attempt(cass, 'write', page)).toBe('no');
    cass.chat.configure({ mode: 'read-only' });
    expect(await attempt(cass, 'read', page)).toBe('yes');
  });

  it('judges where a link leads, and shows that path', async () => {
    const cass = await startCass({ files: { '.env': '', '.git/config': '' } });
    cass.write('../user/.agents/skills/keep', '');
    symlinkSync(cass.outside, join(cass.root, 'link'));
    symlinkSync('.env', join(cass.root, 'notes.txt'));
    symlinkSync('.git', join(cass.root, 'store'));
    symlinkSync(cass.outside, join(cass.userHome, '.agents/skills/mine'));
    expect(await attempt(cass, 'read', 'link/f')).toMatchObject({
      title: 'Read outside the project',
      detail: join(cass.outside, 'f'),
    });
    expect(await attempt(cass, 'write', 'link/new')).toMatchObject({ detail: join(cass.outside, 'new') });
    expect(await attempt(cass, 'read', 'notes.txt')).toMatchObject({ title: 'Read a secret file' });
    expect(await attempt(cass, 'write', 'store/config')).toMatchObject({ title: 'Write a protected file' });
    expect(await attempt(cass, 'read', join(cass.userHome, '.agents/skills/mine/SKILL.md'))).toBe('yes');
  });

  it('gives a sub-agent no more than its parent in plan mode', async () => {
    const cass = await startCass({ flags: { mode: 'full-access', plan: true } });
    const child = chatsOf(cass.engine).create(cass.project, {
      parent: cass.chat,
      options: { mode: 'full-access', plan: false },
    });
    expect(await attempt(cass, 'write', 'm', child)).toBe('no');
    expect(await attempt(cass, 'shell', { line: 'touch m' }, child)).toBe('no');
  });

  it('asks before every tool when set to, without turning a no into a question', async () => {
    const cass = await startCass({ flags: { mode: 'read-only' }, settings: { askBeforeEveryTool: true } });
    expect([await outcome(cass, 'read', 'a'), await outcome(cass, 'write', 'a')]).toEqual(['ask', 'no']);
  });

  it.each([
    ['workspace-edit', false, 'no'],
    ['workspace-edit', true, 'yes'],
    ['read-only', true, 'no'],
  ])('headless in %s with --yes %s says %s to a command', async (mode, yes, expected) => {
    const cass = await startCass({ flags: { mode, yes }, interactive: false });
    expect(await attempt(cass, 'shell', { line: 'ls' })).toBe(expected);
  });
});

it('knows secret files by name', () => {
  const secret = [
    '.env',
    'a/prod.env',
    'TLS.KEY',
    'a/.ssh/config',
    'id_ed25519',
    '.env ',
    '.env::$DATA',
    '.env-local',
    '.env_prod',
    '.env~',
    'a.tfstate.backup',
  ];
  const plain = [
    'env.ts',
    '.env.sample',
    'id_rsa.pub',
    'keyboard.ts',
    '.env/lib/site.py',
    'src/.envelope',
    '.env-example',
  ];
  expect([...secret, ...plain].filter(isSecret)).toEqual(secret);
});

it('names every rule that a headless run lacks', async () => {
  const cass = await startCass({ flags: { mode: 'workspace-edit' }, interactive: false });
  expect((await cass.runTool('shell', { command: 'git status && npm test' })).text).toContain(
    "--allow 'git status' --allow 'npm test'",
  );
});

it('treats registry settings as secret only when they hold a token', async () => {
  const files = {
    '.npmrc': '//r/:_authToken=${TOKEN}',
    'a/.npmrc': '//r/:_authToken=hush',
    'a/.yarnrc.yml': 'npmAuthToken: "hush"',
  };
  const cass = await startCass({ files, interactive: false });
  expect((await cass.runTool('read_file', { path: '.npmrc' })).status).toBe('ok');
  expect((await cass.runTool('read_file', { path: 'a/.npmrc' })).status).toBe('denied');
  expect((await cass.runTool('grep', { pattern: 'Token' })).text).toBe('.npmrc:1://r/:_authToken=${TOKEN}');
});

describe('rules', () => {
  async function answer(cass, command, given) {
    const result = cass.runTool('shell', { command });
    (await cass.nextApproval()).answer(given);
    return result;
  }

  it('runs nothing after a refusal, and tells the model why', async () => {
    const cass = await startCass({ git: true, flags: { allow: ['git status'] } });
    const result = await answer(cass, 'git status && touch m', {
      approved: false,
      reason: 'Not now',
      remember: 'chat',
    });
    expect(result).toMatchObject({ status: 'denied', text: expect.stringContaining('Not now') });
    expect(existsSync(join(cass.root, 'm'))).toBe(false);
    expect(await outcome(cass, 'shell', { line: 'touch m' })).toBe('ask');
  });

  it('remembers per chat or per project, across a restart, outside the project', async () => {
    const first = await startCass();
    await answer(first, 'echo a', { approved: true, remember: 'chat' });
    await answer(first, 'ls', { approved: true, remember: 'project' });
    const cass = await first.restart();
    const other = chatsOf(cass.engine).create(cass.project);
    expect(await outcome(cass, 'shell', { line: 'echo b' })).toBe('yes');
    expect(await outcome(cass, 'shell', { line: 'echo b' }, other)).toBe('ask');
    expect(await outcome(cass, 'shell', { line: 'ls -l' }, other)).toBe('yes');
    expect(readdirSync(cass.root)).toEqual([]);
  });

  it('obeys a mode that was tightened while the question waited', async () => {
    const cass = await startCass();
    const result = cass.runTool('shell', { command: 'touch m' });
    const approval = await cass.nextApproval();
    cass.chat.configure({ mode: 'read-only' });
    approval.answer({ approved: true });
    expect((await result).status).toBe('denied');
  });

  it('covers MCP tools by name', async () => {
    const cass = await startCass();
    expect((await attempt(cass, 'mcp', {})).patterns).toEqual(['mcp_docs_search']);
    await cass.command('/permissions allow mcp_docs');
    expect(await outcome(cass, 'mcp', {})).toBe('ask');
    await cass.command('/permissions allow mcp_docs_*');
    expect(await outcome(cass, 'mcp', {})).toBe('yes');
    await cass.command('/permissions deny mcp_docs_search');
    cass.chat.configure({ mode: 'full-access' });
    expect(await outcome(cass, 'mcp', {})).toBe('no');
  });

  it('are listed, replaced and removed with /permissions', async () => {
    const cass = await startCass({ flags: { allow: ['ls'] } });
    await cass.command('/permissions allow git  push *');
    expect(await cass.command('/permissions Deny git push')).toContain(
      '| - |\n| deny | git push | this project |\n| allow | ls | from --allow |',
    );
    expect(await cass.command('/permissions remove git push')).not.toContain('git push');
    for (const pattern of ['a && b', 'git pu*', '*', '"open'])
      await expect(cass.command(`/permissions deny ${pattern}`)).rejects.toThrow('is not a rule');
  });

  it('fail closed when their file is damaged', async () => {
    const cass = await startCass({ flags: { mode: 'full-access' } });
    cass.write(
      join('../cass-home/projects', cass.project.stateFolder.split(/[\\/]/).at(-1), 'permissions.json'),
      '{',
    );
    expect(await cass.runTool('shell', { command: 'touch m' })).toMatchObject({
      status: 'error',
      text: expect.stringContaining('permissions.json'),
    });
  });
});

it('/mode confirms full access once per project', async () => {
  const cass = await startCass();
  for (const approved of [false, true]) {
    const done = cass.command('/mode full');
    (await cass.nextApproval()).answer({ approved });
    expect(await done).toContain(approved ? 'full-access' : 'workspace-edit');
  }
  await cass.command('/mode Read Only');
  expect(cass.chat.access).toBe('read-only');
  expect(await cass.command('/mode full-access')).toContain('full-access');
  await expect(cass.command('/mode root')).rejects.toThrow('There is no mode');
});
