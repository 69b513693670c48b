import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { edit, restore, shell, treeOf } from '#testing/checkpoints.ts';
import { runGit, writeFiles } from '#testing/scratch.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { grantTrust } from '../settings/trust.ts';
import { setupOf } from './create.ts';
import { releaseWorktree } from './remove.ts';

async function inWorktree(cass, project = cass.root) {
  const { chat: id } = await cass.call('worktree.create', { project });
  const chat = chatsOf(cass.engine).open(id);
  await chat.idle();
  const status = () => cass.call('worktree.status', { chat: id });
  const merge = async (decisions = []) => {
    const { plan } = await cass.call('worktree.planMerge', { chat: id });
    await cass.call('restore.apply', { chat: id, plan, decisions });
  };
  return { chat, root: chat.project.root, status, merge };
}

test("commits, edits and new files come back merged around the user's own edits, and can be undone", async () => {
  const cass = await startCass({ git: true, files: { a: '1\n\n2\n', gone: 'x' } });
  const { chat, status, merge } = await inWorktree(cass);
  await shell(chat, 'git rm -q gone; git commit -qm gone');
  await edit(chat, { a: 'one\n\n2\n', 'new/b': 'b' });
  cass.write('a', '1\n\nmine\n');
  expect(await status()).toMatchObject({ state: 'active', unmerged: 3 });

  await merge();
  expect(cass.read('a')).toBe('one\n\nmine\n');
  expect(runGit(cass.root, 'status', '--short')).toBe(' M a\n D gone\n?? new/\n');
  expect((await status()).unmerged).toBe(0);

  await restore(cass, { kind: 'undo' }, { chat });
  expect([cass.read('a'), runGit(cass.root, 'status', '--short')]).toEqual(['1\n\nmine\n', ' M a\n']);
  expect((await status()).unmerged).toBe(3);
});

test('a second merge brings only what is new, and an unticked file stays unmerged', async () => {
  const cass = await startCass({ git: true, files: { a: '1\n', b: '1\n' } });
  const { chat, status, merge } = await inWorktree(cass);
  await edit(chat, { a: '2\n', b: '2\n' });
  await merge([{ path: 'b', choice: 'skip' }]);
  expect((await status()).unmerged).toBe(1);
  await edit(chat, { a: '1\n' });
  await merge();
  expect([cass.read('a'), cass.read('b')]).toEqual(['1\n', '2\n']);
});

test('renamed folders, odd names, and files that become folders or links merge and undo exactly', async () => {
  const files = { 'old/deep/a': 'a', 'folder/x': 'x', 'linked/y': 'y', file: 'f', Case: 'c', run: 'r' };
  const cass = await startCass({ git: true, files });
  const { chat, root, merge } = await inWorktree(cass);
  const filesOf = (top) => Object.entries(treeOf(top)).filter(([name]) => !name.startsWith('.git'));
  const start = filesOf(cass.root);
  await shell(
    chat,
    `git mv old new; git commit -qm move; rm -r folder linked file; echo > folder; ln -s new linked
     mkdir file; echo > file/in; mv Case case; chmod +x run; echo > ./'-rf é'; echo > 'two\nlines'`,
  );
  await merge();
  expect(filesOf(cass.root)).toEqual(filesOf(root));
  await restore(cass, { kind: 'undo' }, { chat });
  expect(filesOf(cass.root)).toEqual(start);
});

test('a merge that the user threw away with git counts as unmerged again', async () => {
  const cass = await startCass({ git: true, files: { a: '1\n', b: '1\n' } });
  const { chat, status, merge } = await inWorktree(cass);
  await edit(chat, { a: '2\n', b: '2\n', made: 'x' });
  await merge();
  runGit(cass.root, 'checkout', 'a');
  rmSync(join(cass.root, 'made'));
  cass.write('b', 'mine\n');
  expect((await status()).unmerged).toBe(2);
  await expect(releaseWorktree(chat)).rejects.toThrow(/unmerged work/);
  await merge();
  expect(['a', 'b', 'made'].map((name) => cass.read(name))).toEqual(['2\n', 'mine\n', 'x']);
});

test("the user's commits, once pulled into the worktree, are not its work", async () => {
  const cass = await startCass({ git: true, files: { a: '1\n' } });
  const { chat, status, merge } = await inWorktree(cass);
  cass.write('a', '2\n');
  runGit(cass.root, 'commit', '-qam', 'Two');
  await shell(chat, 'git merge -q main; echo > made');
  cass.write('a', '1\n');
  expect((await status()).unmerged).toBe(1);
  await merge();
  expect(cass.read('a')).toBe('1\n');
});

test('after removal, the merge can be undone and redone, and so can new work', async () => {
  const cass = await startCass({ git: true, files: { a: '1' } });
  const worktree = await inWorktree(cass);
  await edit(worktree.chat, { a: '2' });
  await worktree.merge();
  await cass.call('worktree.remove', { chat: worktree.chat.id, evenUnmerged: false });
  const chat = chatsOf(cass.engine).open(worktree.chat.id);
  const after = async (kind) => (await restore(cass, { kind }, { chat })) && cass.read('a');
  expect(await after('undo')).toBe('1');
  await expect(after('undo')).rejects.toThrow(/worktree that was removed/);
  expect(await after('redo')).toBe('2');
  await edit(chat, { a: '3' });
  expect(await after('undo')).toBe('2');
});

test('no program of the repository runs, even one that is set for worktrees alone', async () => {
  const cass = await startCass({ git: true, files: { '.gitattributes': '* filter=x\n', a: '1' } });
  const program = `"touch '${cass.outside}/ran'; cat"`;
  cass.write('.git/extra', `[filter "x"]\nsmudge = ${program}\nclean = ${program}\n`);
  runGit(cass.root, 'config', 'includeIf.onbranch:cass/*.path', 'extra');
  const { chat, merge } = await inWorktree(cass);
  await edit(chat, { a: '2' });
  await merge();
  await edit(chat, { a: '3' });
  await cass.call('worktree.remove', { chat: chat.id, evenUnmerged: true });
  expect([cass.read('a'), readdirSync(cass.outside)]).toEqual(['2', []]);
});

test("started from a git hook, Cass leaves the user's index alone", async () => {
  const first = await startCass({ git: true, files: { a: '1' } });
  const env = { GIT_DIR: join(first.root, '.git'), GIT_INDEX_FILE: join(first.root, '.git/index') };
  const cass = await first.restart({ env });
  cass.write('a', 'staged');
  runGit(cass.root, 'add', 'a');
  const { chat } = await inWorktree(cass);
  await edit(chat, { made: 'x' });
  await cass.call('worktree.remove', { chat: chat.id, evenUnmerged: true });
  expect(runGit(cass.root, 'status', '--short')).toBe('M  a\n');
});

test("a file in a submodule's folder, where git does not look, is never deleted", async () => {
  const cass = await startCass({ git: true });
  runGit(cass.root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  runGit(cass.root, 'commit', '-qm', 'Add lib');
  const { chat } = await inWorktree(cass);
  await edit(chat, { 'lib/fix': 'x' });
  await expect(releaseWorktree(chat)).rejects.toThrow(/repository of its own/);
});

test("the user's own permissions are no conflict, and stay", async () => {
  const cass = await startCass({ git: true, files: { gone: '1', run: '1' } });
  for (const name of ['gone', 'run']) chmodSync(join(cass.root, name), 0o660);
  const { chat, status, merge } = await inWorktree(cass);
  await shell(chat, 'rm gone; chmod +x run');
  await merge();
  const { gone, run } = treeOf(cass.root);
  expect([gone, run, (await status()).unmerged]).toEqual([undefined, '100770 1', 0]);
});

test('an ignored file that the model edited is work, and what a command built is not', async () => {
  const cass = await startCass({
    git: true,
    files: { '.gitignore': '.env\nout/\n', '.env': 'A=1\n\nB=1\n' },
  });
  const { chat, status, merge } = await inWorktree(cass);
  await shell(chat, `cp '${cass.root}/.env' .; mkdir out; echo > out/built`);
  await edit(chat, { '.env': 'A=2\n\nB=1\n', 'out/notes': 'x' });
  cass.write('.env', 'A=1\n\nB=mine\n');
  await expect(releaseWorktree(chat)).rejects.toThrow(/unmerged work in 2 files/);
  await merge();
  expect([cass.read('.env'), readdirSync(join(cass.root, 'out'))]).toEqual(['A=2\n\nB=mine\n', ['notes']]);
  expect((await status()).unmerged).toBe(0);
});

test('edits are seen even where git is told to assume that there are none', async () => {
  const cass = await startCass({ git: true, files: { a: '1' } });
  runGit(cass.root, 'config', 'core.ignoreStat', 'true');
  const { chat, status } = await inWorktree(cass);
  await edit(chat, { a: '22' });
  expect((await status()).unmerged).toBe(1);
});

test('a conflict writes nothing', async () => {
  const cass = await startCass({ git: true, files: { a: '1\n' } });
  const { chat, merge } = await inWorktree(cass);
  await edit(chat, { a: 'theirs\n', b: 'b' });
  cass.write('a', 'mine\n');
  await expect(merge()).rejects.toThrow(/Conflict .* in a\./);
  expect([cass.read('a'), existsSync(join(cass.root, 'b'))]).toEqual(['mine\n', false]);
});

test('a project inside a repository, with CRLF checkouts, merges cleanly', async () => {
  const files = { '.gitattributes': '*.txt eol=crlf\n', 'app/a.txt': '1\r\n\r\n2\r\n' };
  const cass = await startCass({ git: true, files });
  const { chat, merge } = await inWorktree(cass, join(cass.root, 'app'));
  await edit(chat, { 'a.txt': 'one\r\n\r\n2\r\n' });
  cass.write('app/a.txt', '1\r\n\r\nmine\r\n');
  await merge();
  expect(cass.read('app/a.txt')).toBe('one\r\n\r\nmine\r\n');
});

test('unmerged work is never removed unasked, and stays on a branch even then', async () => {
  const cass = await startCass({ git: true, files: { a: '1' } });
  const { chat, root, status } = await inWorktree(cass);
  await shell(chat, 'printf 2 > a; git commit -qam two; printf loose > untracked');
  await expect(releaseWorktree(chat)).rejects.toThrow(/unmerged work in 2 files/);
  await expect(cass.call('chat.delete', { chat: chat.id })).rejects.toThrow(/unmerged work/);

  const removing = cass.send('/worktree remove', chat);
  (await cass.nextApproval(chat)).answer({ approved: true });
  await removing;
  const { state, keptOn } = await status();
  expect([state, existsSync(root)]).toEqual(['removed', false]);
  expect(runGit(cass.root, 'show', `${keptOn}:untracked`, `${keptOn}~:a`)).toBe('loose2');
});

test('a repository inside the worktree, added to it or not, is never deleted with it', async () => {
  const cass = await startCass({ git: true });
  const { chat, root } = await inWorktree(cass);
  const remove = () => cass.call('worktree.remove', { chat: chat.id, evenUnmerged: true });
  await shell(
    chat,
    'git init -q inner; git -C inner -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m x',
  );
  await expect(remove()).rejects.toThrow(/repository of its own/);
  await shell(chat, 'git add inner');
  await expect(remove()).rejects.toThrow(/repository of its own/);
  expect(existsSync(join(root, 'inner/.git'))).toBe(true);
});

test('a merged worktree leaves nothing behind in git', async () => {
  const cass = await startCass({ git: true });
  const { chat, merge } = await inWorktree(cass);
  await edit(chat, { a: 'a' });
  await merge();
  await releaseWorktree(chat);
  expect(runGit(cass.root, 'branch')).toBe('* main\n');
  expect(runGit(cass.root, 'worktree', 'list').trim().split('\n')).toHaveLength(1);
});

test('a worktree that was deleted by hand leaves nothing behind in git', async () => {
  const cass = await startCass({ git: true });
  const { chat, root } = await inWorktree(cass);
  rmSync(root, { recursive: true });
  await releaseWorktree(chat);
  expect(runGit(cass.root, 'branch')).toBe('* main\n');
});

test('the set-up command waits for trust', async () => {
  const cass = await startCass({ git: true });
  writeFiles(cass.root, {
    '.cass/worktree.json': JSON.stringify({ setup: 'cp "$CASS_PROJECT/local" .' }),
    local: 'x',
  });
  const { chat, root, status } = await inWorktree(cass);
  expect([existsSync(join(root, 'local')), (await status()).pendingSetup]).toEqual([
    false,
    expect.any(String),
  ]);
  grantTrust(cass.project, setupOf(cass.project));
  expect(await cass.send('/worktree setup', chat)).toBe('done');
  expect([existsSync(join(root, 'local')), (await status()).pendingSetup]).toEqual([true, undefined]);
});

test('a folder without git, or without a commit, says what is missing', async () => {
  const cass = await startCass();
  await expect(cass.send('/worktree new')).rejects.toThrow(/needs a git repository/);
  runGit(cass.root, 'init', '--quiet');
  await expect(cass.send('/worktree new')).rejects.toThrow(/Commit first/);
});
