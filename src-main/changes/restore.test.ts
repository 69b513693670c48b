import { chmodSync, existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastOf } from '#shared/views/calls.ts';
import { startCass } from '#testing/cass.ts';
import { edit, preview, restore, shell, treeOf } from '#testing/checkpoints.ts';
import { runGit } from '#testing/scratch.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { submit } from '../commands/input.ts';
import { projectAt } from '../core/project.ts';
import { trackChanges } from './checkpoints.ts';

const UNDO = { kind: 'undo' };
const REDO = { kind: 'redo' };
const WHOLE = { kind: 'chat' };
const say = (chat, text) => chat.append({ type: 'user', text });
const list = (cass, range = WHOLE) => cass.call('changes.list', { chat: cass.chat.id, range });
const texts = (cass, path, range = WHOLE) => cass.call('changes.file', { chat: cass.chat.id, range, path });

describe('undo', () => {
  test('leaves a file that the user made during a turn that only read', async () => {
    const cass = await startCass({ files: { a: 'a' } });
    cass.model.reply({ calls: [{ name: 'read_file', input: { path: 'a' } }] }, () => {
      cass.write('mine.txt', 'mine');
      return 'Read.';
    });
    await cass.send('Read a.');
    await expect(cass.send('/undo')).rejects.toThrow(/nothing to undo/);
    expect(cass.read('mine.txt')).toBe('mine');
  });

  test("leaves another chat's work, and writes nothing when both changed one line", async () => {
    const cass = await startCass({ files: { a: 'a\n', b: 'b\n' } });
    const other = chatsOf(cass.engine).create(cass.project);
    await edit(cass.chat, { b: 'ours\n' });
    await edit(other, { a: 'theirs\n' });
    await restore(cass, UNDO);
    expect([cass.read('a'), cass.read('b')]).toEqual(['theirs\n', 'b\n']);

    await edit(cass.chat, { b: 'ours\n', c: 'c' });
    await edit(other, { b: 'theirs\n' });
    expect((await preview(cass, UNDO)).files.map(({ status }) => status)).toEqual(['conflict', 'clean']);
    await expect(restore(cass, UNDO)).rejects.toThrow(/Conflict .* in b\. Nothing was written/);
    expect([cass.read('b'), cass.read('c')]).toEqual(['theirs\n', 'c']);
  });

  test('merges around a later edit, keeps the bytes and the mode, and tells the model', async () => {
    const cass = await startCass({ files: { a: '1\r\n2\r\n3\r\n' } });
    await edit(cass.chat, { a: 'one\r\n2\r\n3\r\n' });
    cass.write('a', Buffer.from('one\r\n2\r\ncaf\xE9\r\n', 'latin1'));
    chmodSync(join(cass.root, 'a'), 0o700);
    expect((await restore(cass, UNDO)).files).toMatchObject([
      { path: 'a', status: 'merged', added: 1, removed: 1 },
    ]);
    expect(treeOf(cass.root).a).toBe('100700 1\r\n2\r\ncaf\xE9\r\n');
    expect(lastOf(cass.chat.branch, 'briefing').text).toMatch(/Undo: Edit a[^]*Rewritten: a\./);
  });

  test('takes a hand-resolved conflict and an unticked file, and redo brings back what it replaced', async () => {
    const cass = await startCass({ files: { a: 'old\n', b: 'old\n' } });
    await edit(cass.chat, { a: 'new\n', b: 'new\n' });
    cass.write('a', 'mine\n');
    const { id: plan } = await preview(cass, UNDO);
    const { marked } = await cass.call('restore.file', { chat: cass.chat.id, plan, path: 'a' });
    expect(marked).toBe('<<<<<<< current\nmine\n=======\nold\n>>>>>>> incoming\n');
    const decisions = [
      { path: 'a', choice: 'text', text: 'both\n' },
      { path: 'b', choice: 'skip' },
    ];
    await restore(cass, UNDO, { decisions });
    expect([cass.read('a'), cass.read('b')]).toEqual(['both\n', 'new\n']);
    await restore(cass, REDO);
    expect(cass.read('a')).toBe('mine\n');
  });

  test('refreshes its preview when a file changes before it is applied', async () => {
    const cass = await startCass({ files: { a: 'old\n' } });
    await edit(cass.chat, { a: 'new\n' });
    const request = { chat: cass.chat.id, plan: (await preview(cass, UNDO)).id };
    cass.write('a', 'mine\n');
    await expect(cass.call('restore.apply', { ...request, decisions: [] })).rejects.toThrow(
      /a changed on disk/,
    );
    expect((await cass.call('restore.preview', request)).files[0].status).toBe('conflict');
    expect(cass.read('a')).toBe('mine\n');
  });

  test('passes over a step that the user already reverted', async () => {
    const cass = await startCass({ files: { a: '1', b: '1' } });
    await edit(cass.chat, { a: '2' });
    await edit(cass.chat, { b: '2' });
    cass.write('b', '1');
    expect((await restore(cass, UNDO)).title).toBe('Undo: Edit a');
    expect(await list(cass)).toMatchObject({ canUndo: false, canRedo: true });
  });

  test('passes over a file that was reverted past several steps', async () => {
    const cass = await startCass({ files: { a: '1', b: '1' } });
    await edit(cass.chat, { b: '2' });
    await edit(cass.chat, { a: '2', made: '1' });
    await edit(cass.chat, { a: '3', made: '2' });
    await cass.call('changes.revert', { chat: cass.chat.id, range: WHOLE, path: 'a' });
    rmSync(join(cass.root, 'made'));
    expect((await restore(cass, UNDO)).title).toBe('Undo: Edit b');
    expect(treeOf(cass.root)).toEqual({ a: '100644 1', b: '100644 1' });
  });

  test('makes no folder for a file that is unticked', async () => {
    const cass = await startCass({ files: { 'd/deep/a': '1', 'e/b': '1' } });
    await shell(cass.chat, 'mkdir e/empty');
    await shell(cass.chat, 'rm -r d e');
    await restore(cass, UNDO, { decisions: [{ path: 'd/deep/a', choice: 'skip' }] });
    expect(Object.keys(treeOf(cass.root))).toEqual(['e/', 'e/b', 'e/empty/']);
  });
});

describe('restoring to a record', () => {
  async function threeTurns() {
    const cass = await startCass({ files: { a: '0', same: 's' } });
    const turns = [];
    for (const turn of [1, 2, 3]) {
      say(cass.chat, `Turn ${turn}`);
      await edit(cass.chat, { a: `${turn}`, [`made/${turn}`]: 'x' });
      turns.push({ head: cass.chat.log.head, tree: treeOf(cass.root) });
    }
    return { cass, turns };
  }
  const asked = ({ chat }) => chat.branch.filter(({ type }) => type === 'user').length;

  test('can be undone, files and messages alike, and other files keep their times', async () => {
    const { cass, turns } = await threeTurns();
    for (const name of ['same', 'made/1']) utimesSync(join(cass.root, name), 1000, 1000);
    await restore(cass, { kind: 'record', record: turns[0].head, moveHead: true });
    expect([treeOf(cass.root), asked(cass)]).toEqual([turns[0].tree, 1]);
    await restore(cass, REDO);
    expect([treeOf(cass.root), asked(cass)]).toEqual([turns[2].tree, 3]);
    expect(['same', 'made/1'].map((name) => statSync(join(cass.root, name)).mtimeMs)).toEqual([1e6, 1e6]);
    expect((await preview(cass, UNDO)).title).toBe('Undo: Edit a, made/3');
  });

  test("a redo after new work returns to the first branch's files, and the new work can be taken up again", async () => {
    const { cass, turns } = await threeTurns();
    await restore(cass, { kind: 'record', record: turns[0].head, moveHead: true });
    await edit(cass.chat, { a: 'other', extra: 'x' });
    const tip = { head: cass.chat.log.head, tree: treeOf(cass.root) };
    await restore(cass, REDO);
    expect([treeOf(cass.root), asked(cass)]).toEqual([turns[2].tree, 3]);
    await restore(cass, { kind: 'record', record: tip.head, moveHead: true });
    expect(treeOf(cass.root)).toEqual(tip.tree);
  });

  test('switches between branches with their files, and compares them', async () => {
    const { cass, turns } = await threeTurns();
    await restore(cass, { kind: 'record', record: turns[0].head, moveHead: true });
    await edit(cass.chat, { a: 'other' });
    const tip = { head: cass.chat.log.head, tree: treeOf(cass.root) };
    for (const { head, tree } of [turns[2], tip, turns[1]]) {
      await restore(cass, { kind: 'record', record: head, moveHead: true });
      expect(treeOf(cass.root)).toEqual(tree);
    }
    const range = { kind: 'between', from: tip.head, to: turns[2].head };
    expect((await list(cass, range)).summary.text).toBe('3 changes across 3 files (2 created, 1 modified)');
    expect(await texts(cass, 'a', range)).toMatchObject({ before: 'other', after: '3' });
  });
});

describe('changes', () => {
  test("the net diff leaves out the user's edits and what was undone", async () => {
    const cass = await startCass({ files: { a: '1\n\n2\n\n3\n', old: 'moved\n', bin: 'x\0' } });
    await edit(cass.chat, { a: 'one\n\n2\n\n3\n' });
    cass.write('a', 'one\n\nmine\n\n3\n');
    say(cass.chat, 'Next');
    await edit(cass.chat, { a: 'one\n\nmine\n\nthree\n' });
    await shell(cass.chat, 'mv old new; echo >> bin');
    await edit(cass.chat, { undone: 'x' });
    await restore(cass, UNDO);

    const { files, summary } = await list(cass);
    expect(summary.text).toBe('5 changes across 4 files (1 created, 3 modified, 1 deleted)');
    expect(files).toEqual([
      { path: 'a', kind: 'modified', added: 2, removed: 2 },
      { path: 'bin', kind: 'modified', added: 0, removed: 0, note: 'binary' },
      { path: 'new', kind: 'created', added: 1, removed: 0, note: 'renamed from old' },
      { path: 'old', kind: 'deleted', added: 0, removed: 1 },
    ]);
    expect((await texts(cass, 'a')).before).toBe('1\n\nmine\n\n3\n');
    expect((await texts(cass, 'a', { kind: 'turn' })).before).toBe('one\n\nmine\n\n3\n');
  });

  test.each([
    ['a\nb\nc\nd\n', 'A\nb\nc\nD\n', [1, 2], [1, 2], 'a\nb\nc\nD\n'],
    ['a\r\nb\r\nc\r\n', 'b\r\nC\r\n', [1, 2], [1, 1], 'a\r\nb\r\nC\r\n'],
    ['a\r\nb\r\nc', 'A\r\nb\r\nc\r\nd', [4, 4], [4, 5], 'A\r\nb\r\nc'],
    ['a\nb\nc\n', 'A\nb\nc', [4, 5], [4, 4], 'A\nb\nc\n'],
    ['a\r\nb\r\nc\r\n', 'A\r\nb\r\nc', [4, 5], [4, 4], 'A\r\nb\r\nc\r\n'],
  ])('reverts one hunk of %j → %j', async (before, after, old, now, expected) => {
    const cass = await startCass({ files: { a: before } });
    await edit(cass.chat, { a: after });
    const hunk = { before: { start: old[0], end: old[1] }, after: { start: now[0], end: now[1] } };
    const part = { version: (await texts(cass, 'a')).version, hunk };
    const revert = () => cass.call('changes.revert', { chat: cass.chat.id, range: WHOLE, path: 'a', part });
    await revert();
    expect(cass.read('a')).toBe(expected);
    await expect(revert()).rejects.toThrow(/has changed since/);
  });

  test.each([
    ['Latin-1', 'latin1', 'caf\xE9\n-\nb\n', 'tea\n-\nB\n', 'caf\xE9\n-\nB\n'],
    ['mixed endings', 'latin1', 'a\n-\r\nb\r\n', 'A\r\n-\r\nB\r\n', 'a\n-\r\nB\r\n'],
    [
      'a stray byte',
      'latin1',
      '\xC3\xA9\xC3\xA9\xC3\xA9\xFF\n-\nb\n',
      'A\n-\nB\n',
      '\xC3\xA9\xC3\xA9\xC3\xA9\xFF\n-\nB\n',
    ],
    ['UTF-16', 'utf16le', '\uFEFFa\r\n-\r\nb', '\uFEFFA\r\n-\r\nB', '\uFEFFa\r\n-\r\nB'],
    ['a file turned to CRLF', 'latin1', 'a\n-\nb\n', 'A\r\n-\r\nB\r\n', 'a\r\n-\r\nB\r\n'],
  ])('a reverted line gets its bytes back: %s', async (_name, encoding, before, after, expected) => {
    const cass = await startCass({ files: { a: Buffer.from(before, encoding) } });
    await trackChanges(cass.chat, 'format', async () => cass.write('a', Buffer.from(after, encoding)));
    const line = { start: 1, end: 2 };
    const part = { version: (await texts(cass, 'a')).version, hunk: { before: line, after: line } };
    await cass.call('changes.revert', { chat: cass.chat.id, range: WHOLE, path: 'a', part });
    expect(readFileSync(join(cass.root, 'a'), encoding)).toBe(expected);
  });

  test('reverts a file that a folder replaced, and one that replaced a folder', async () => {
    const cass = await startCass({ files: { a: '1', 'd/x': '1' } });
    const start = treeOf(cass.root);
    await shell(cass.chat, 'rm -r a d; mkdir a; echo > a/x; echo > d');
    for (const path of ['a/x', 'a', 'd', 'd/x'])
      await cass.call('changes.revert', { chat: cass.chat.id, range: WHOLE, path });
    expect(treeOf(cass.root)).toEqual(start);
  });

  test('reverts a created file with its folder, and offers a preview on a conflict', async () => {
    const cass = await startCass({ files: { a: 'old' } });
    await edit(cass.chat, { 'new/b': 'b', a: 'new' });
    const revert = (path) => cass.call('changes.revert', { chat: cass.chat.id, range: WHOLE, path });
    expect(await revert('new/b')).toEqual({});
    expect(existsSync(join(cass.root, 'new'))).toBe(false);
    cass.write('a', 'mine');
    expect(await revert('a')).toEqual({ plan: expect.any(String) });
    expect(cass.read('a')).toBe('mine');
  });
});

describe('commit', () => {
  const commit = (cass, paths) =>
    cass.call('changes.commit', { chat: cass.chat.id, paths, message: 'Change' });

  test('takes the chosen files, and leaves what else is staged', async () => {
    const cass = await startCass({ git: true, files: { a: '1', gone: '1', staged: '1', left: '1' } });
    cass.write('staged', '2');
    runGit(cass.root, 'add', 'staged');
    await edit(cass.chat, { a: '2', gone: null, '[l]eft': 'new', left: '2' });
    await commit(cass, ['a', 'gone', '[l]eft', 'never-tracked']);
    expect(runGit(cass.root, 'show', '--name-status', '--format=%an %s')).toBe(
      'Test Change\n\nA\t[l]eft\nM\ta\nD\tgone\n',
    );
    expect(runGit(cass.root, 'status', '--short')).toBe(' M left\nM  staged\n');
  });

  test('takes odd names, and files that became folders or links', async () => {
    const cass = await startCass({ git: true, files: { file: '1', 'folder/x': '1', 'linked/y': '1' } });
    await shell(
      cass.chat,
      `rm -r file folder linked; mkdir file; echo > file/in; echo > folder; ln -s file linked
       echo > ./'-rf é'; echo > 'two\nlines'; echo > ':(top)*'`,
    );
    await commit(
      cass,
      (await list(cass)).files.map(({ path }) => path),
    );
    expect(runGit(cass.root, 'status', '--short')).toBe('');
  });

  test('makes the first commit of a repository, from a folder inside it', async () => {
    const cass = await startCass({ files: { 'app/a': '1', 'app/staged': '1' } });
    runGit(cass.root, 'init', '--quiet');
    runGit(cass.root, 'config', 'user.name', 'Test');
    runGit(cass.root, 'config', 'user.email', 'test@example.com');
    runGit(cass.root, 'add', 'app/staged');
    const chat = chatsOf(cass.engine).create(projectAt(cass.engine, join(cass.root, 'app')));
    await cass.call('changes.commit', { chat: chat.id, paths: ['a'], message: '#1 Start' });
    expect(runGit(cass.root, 'show', '--name-only', '--format=%s')).toBe('#1 Start\n\napp/a\n');
    expect(runGit(cass.root, 'status', '--short')).toBe('A  app/staged\n');
  });

  test("runs the user's hooks, and a refusal leaves the index as it was", async () => {
    const cass = await startCass({ git: true });
    cass.write('.git/hooks/pre-commit', '#!/bin/sh\necho lint failed; exit 1\n');
    chmodSync(join(cass.root, '.git/hooks/pre-commit'), 0o755);
    await edit(cass.chat, { made: 'x' });
    await expect(commit(cass, ['made'])).rejects.toThrow(/lint failed/);
    expect(runGit(cass.root, 'status', '--short')).toBe('?? made\n');
  });

  test('suggests a message from the diff, without secret files', async () => {
    const cass = await startCass({ git: true, files: { '.npmrc': '_authToken=hidden\n' } });
    await edit(cass.chat, { a: 'public\n', '.env': 'TOKEN=hidden\n', '.npmrc': '' });
    cass.model.reply('```\nAdd a\n```');
    expect(
      await cass.call('changes.suggestMessage', { chat: cass.chat.id, paths: ['a', '.env', '.npmrc'] }),
    ).toBe('Add a');
    const { messages, tools } = cass.model.requests[0];
    expect([messages[0].text.includes('+public'), messages[0].text.includes('hidden'), tools]).toEqual([
      true,
      false,
      [],
    ]);
  });
});

describe('commands', () => {
  test('/diff shows everything, or the last few changes', async () => {
    const cass = await startCass({ files: { a: '1\n' } });
    expect(await cass.command('/diff')).toBe('No changes.');
    for (const files of [{ b: 'b\n' }, { a: '2\n' }, { a: '3\n' }, { a: '4\n' }])
      await edit(cass.chat, files);
    expect(await cass.command('/diff')).toMatch(
      /^4 changes across 2 files \(1 created, 3 modified\)[^]*-1\n\+4\n/,
    );
    expect(await cass.command('/diff 2')).toMatch(/^2 changes across 1 file [^]*-2\n\+4\n/);
    expect(await cass.command('/diff 99')).toMatch(/^4 changes/);
    await expect(cass.command('/diff 0')).rejects.toThrow(/not a number of changes/);
  });

  test('/diff keeps the name of an uncovered file out of Markdown', async () => {
    const cass = await startCass({ files: { '.gitignore': '*.log\n', '__a__.log': '' } });
    await shell(cass.chat, 'echo > __a__.log');
    expect(await cass.command('/diff')).toMatch(/```\nChanged, but not covered .*__a__\.log\.\n```$/);
  });

  test('in the window /undo only offers a preview', async () => {
    const cass = await startCass();
    await edit(cass.chat, { a: 'a' });
    expect((await submit(cass.chat, { text: '/undo' })).action.type).toBe('preview-restore');
    expect(cass.read('a')).toBe('a');
  });

  test('headless, /undo and /redo print and apply, and a conflict names the file', async () => {
    const cass = await startCass({ interactive: false, files: { a: '1\n' } });
    await edit(cass.chat, { a: '2\n' });
    expect(await cass.command('/undo')).toMatch(/^Undo: Edit a[^]*-2\n\+1\n/);
    expect(await cass.command('/redo')).toMatch(/^Redo: Edit a[^]*-1\n\+2\n/);
    await expect(cass.command('/redo')).rejects.toThrow(/nothing to redo/);
    rmSync(join(cass.root, 'a'));
    await expect(cass.command('/undo')).rejects.toThrow(/Conflict .* in a\./);
    expect(existsSync(join(cass.root, 'a'))).toBe(false);
  });
});
