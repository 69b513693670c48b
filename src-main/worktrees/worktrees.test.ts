import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { edit, restore, shell } from '#testing/checkpoints.ts';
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
