import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { runGit } from '#testing/scratch.ts';
import { chatsOf } from '../../chats/open-chats.ts';
import { projectAt } from '../../core/project.ts';
import { jobsOf } from '../../workspace/processes/jobs.ts';
import { runChatCommand } from '../chat-command.ts';
import { seatbeltLauncher } from './seatbelt.ts';

const start = (options = {}) => startCass({ settings: { sandbox: true }, ...options });

async function runOutside(cass, command) {
  const result = cass.runTool('shell', { command, outside_sandbox: true });
  const approval = await cass.nextApproval();
  expect(approval).toMatchObject({ title: 'Run a command outside the sandbox', patterns: [] });
  approval.answer({ approved: true });
  return result;
}

it('pins the folders above what Seatbelt guards, and keeps names out of its profile', () => {
  const args = seatbeltLauncher({
    workspace: '/w',
    temporary: '/t',
    gitFolders: [],
    readOnly: [],
    hidden: ['/w/a")/b/tls.key', '/home/.ssh'],
  });
  const profile = args[args.indexOf('-p') + 1];
  const pinned = [...profile.matchAll(/deny file-write-unlink \(literal \(param "(P\d+)"/g)].map(([, name]) =>
    args.find((arg) => arg.startsWith(`${name}=`)).replace(`${name}=`, ''),
  );
  expect(pinned).toEqual(['/w/a")', '/w/a")/b']);
  expect(profile).not.toContain('/w/');
});

describe.skipIf(process.platform === 'win32')('the sandbox', () => {
  it('works on this machine', async () => {
    expect(await (await start()).call('permissions.sandbox', {})).toEqual({ forced: false });
  });

  it('runs commands unasked, with the project and a private temporary folder to write in', async () => {
    const cass = await start({ git: true });
    const command =
      'echo a > a; echo kept > $TMPDIR/t; git add -A && git commit -qm Add && git status --short';
    expect(await cass.runTool('shell', { command })).toMatchObject({ status: 'ok', text: '(no output)' });
    expect(runGit(cass.root, 'show', '--name-only', '--format=%s')).toBe('Add\n\na\n');
    const child = `node -p "child_process.execSync('cat $TMPDIR/t') + ''"`;
    expect((await cass.runTool('shell', { command: child })).text).toBe('kept');
    expect(readdirSync(cass.root).sort()).toEqual(['.git', 'a']);
  });

  it('blocks writes elsewhere, until the user lets the command out', async () => {
    const cass = await start({ flags: { allow: ['touch'] } });
    symlinkSync(cass.outside, join(cass.root, 'link'));
    const command = 'touch ../OUT/f link/g';
    expect((await cass.runTool('shell', { command })).text).toContain('outside_sandbox: true');
    expect(readdirSync(cass.outside)).toEqual([]);
    await runOutside(cass, command);
    expect(readdirSync(cass.outside)).toEqual(['f', 'g']);
  });

  it.each(['loopback', 'a Unix socket'])('cannot reach a server on %s', async (kind) => {
    const cass = await start();
    const server = createServer((socket) => socket.end('reached'));
    onTestFinished(() => void server.close());
    await once(
      kind === 'loopback' ? server.listen(0, '127.0.0.1') : server.listen(join(cass.root, 's')),
      'listening',
    );
    const address = kind === 'loopback' ? `${server.address().port}, '127.0.0.1'` : `'s'`;
    const command = `node -e "net.connect(${address}).pipe(process.stdout)"`;
    expect((await cass.runTool('shell', { command })).text).toMatch(/ECONNREFUSED|EPERM/);
    expect((await runOutside(cass, command)).text).toBe('reached');
  });

  it('hides secret files and credentials', async () => {
    const hidden = [
      '.env',
      'api/TLS.key',
      'home/.ssh/config',
      'home/.config/gh/hosts.yml',
      'home/.npmrc',
      'api/.npmrc',
    ];
    const files = {
      ...Object.fromEntries(hidden.map((path) => [path, 'hush'])),
      'api/.npmrc': '_authToken=hush',
      '.gitignore': '.env',
      '.env.example': 'open',
    };
    const cass = await start({ files });
    // Under the project, the home folder is not out of sight merely for being in /tmp.
    cass.engine.env.HOME = join(cass.root, 'home');
    const { text } = await cass.runTool('shell', {
      command: `cat ${hidden.join(' ')} .env.example; echo x > .env; mv .env e; cat e`,
    });
    expect(text).toContain('open');
    expect(text).not.toContain('hush');
    expect(cass.read('.env')).toBe('hush');
  });

  it("keeps git's hooks and settings, and Cass's own, as they are", async () => {
    const cass = await start({ git: true, files: { '.cass/mcp.json': '{}', 'lib/a': '' } });
    runGit(join(cass.root, 'lib'), 'init', '--quiet');
    const kept = ['.git/config', 'lib/.git/config', '.cass/mcp.json'];
    const before = kept.map((path) => cass.read(path));
    const absent = ['.git/hooks/pre-commit', 'lib/.git/hooks/pre-commit', '.git/commondir'];
    const command = `git config a.b c; mv .git moved; for f in ${[...kept, ...absent].join(' ')}; do echo x >> $f; done`;
    await cass.runTool('shell', { command });
    expect(kept.map((path) => cass.read(path))).toEqual(before);
    expect([...absent, 'moved'].filter((path) => existsSync(join(cass.root, path)))).toEqual([]);
  });

  it('keeps the folder that git takes its hooks from, wherever that is', async () => {
    const cass = await start({ git: true, files: { 'tools/hooks/pre-push': '' } });
    runGit(cass.root, 'config', 'core.hooksPath', 'tools/hooks');
    await cass.runTool('shell', { command: 'touch tools/a tools/hooks/pre-commit' });
    expect(readdirSync(join(cass.root, 'tools'), { recursive: true }).sort()).toEqual([
      'a',
      'hooks',
      'hooks/pre-push',
    ]);
    runGit(cass.root, 'config', 'core.hooksPath', '/dev/null');
    expect((await cass.runTool('shell', { command: 'echo a > /dev/null' })).status).toBe('ok');
  });

  it('leaves a Python environment named .env in sight, and gives Go a cache', async () => {
    const cass = await start({ files: { '.env/bin/activate': 'open' } });
    expect((await cass.runTool('shell', { command: 'mkdir "$GOCACHE" && cat .env/bin/activate' })).text).toBe(
      'open',
    );
  });

  it.runIf(process.platform === 'linux')(
    'tells the model how to work around a tracked secret file',
    async () => {
      const cass = await start({ git: true, files: { '.env.test': 'hush', a: '1' } });
      expect((await cass.runTool('shell', { command: 'echo 2 > a; git add -A' })).text).toContain(
        'git add FILE',
      );
      await cass.runTool('shell', { command: 'git add a && git commit -m Change' });
      expect(runGit(cass.root, 'show', '--name-only', '--format=%s')).toBe('Change\n\na\n');
    },
  );

  it('loses none of the output of a command that ends at once', async () => {
    const cass = await start({ flags: { mode: 'workspace-edit' }, interactive: false });
    for (let round = 0; round < 15; round++) {
      expect((await cass.runTool('shell', { command: `echo ${round} > /dev/stderr` })).text).toBe(
        String(round),
      );
    }
  });

  it('still asks before destructive commands, and obeys deny rules', async () => {
    const cass = await start({
      files: { 'src/a': '' },
      flags: { mode: 'workspace-edit' },
      interactive: false,
    });
    await cass.command('/permissions deny touch');
    expect((await cass.runTool('shell', { command: 'rm -r src' })).status).toBe('denied');
    expect((await cass.runTool('shell', { command: 'touch m' })).status).toBe('denied');
    expect((await cass.runTool('shell', { command: 'ls' })).text).toBe('src');
  });

  it("works in a worktree that lies among Cass's own files, and hides the rest of them", async () => {
    const cass = await start({ git: true });
    cass.write('../cass-home/private', 'hush');
    runGit(cass.root, 'worktree', 'add', '--quiet', join(cass.home, 'tree'));
    const chat = chatsOf(cass.engine).create(projectAt(cass.engine, join(cass.home, 'tree'), cass.project));
    const line = 'touch a; git status --short; cat ../private; echo x > .git';
    const { text } = await runChatCommand(chat, {
      line,
      sandboxed: true,
      timeoutSeconds: 30,
      signal: new AbortController().signal,
      onOutput: () => {},
    });
    expect(text).toContain('?? a');
    expect(text).not.toContain('hush');
    expect(cass.read('../cass-home/tree/.git')).toContain('gitdir');
  });

  it('stops a confined job', async () => {
    const cass = await start();
    await cass.runTool('shell', { command: 'sleep 60 & sleep 60', background: true });
    await cass.runTool('shell_job', { id: 1, stop: true });
    expect(jobsOf(cass.project).list()[0].running.alive).toBe(false);
  });

  it.runIf(process.platform === 'linux')('says why it cannot work, and commands ask as before', async () => {
    const cass = await start({ env: { PATH: '/nowhere' } });
    expect((await cass.call('permissions.sandbox', {})).problem).toContain(
      'Install the package "bubblewrap"',
    );
    const result = cass.runTool('shell', { command: 'echo a' });
    (await cass.nextApproval()).answer({ approved: false });
    expect((await result).status).toBe('denied');
  });
});
