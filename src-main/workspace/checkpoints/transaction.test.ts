import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { edit, restore, shell, treeOf } from '#testing/checkpoints.ts';
import { writeFiles } from '#testing/scratch.ts';
import { storeOf } from '../../changes/checkpoints.ts';
import { currentVersion, versionOf } from './version.ts';

/** Leaves the disk as a process killed after `landed` of its three files would. */
async function crashWhileWriting(cass, landed) {
  const { journal } = storeOf(cass.project);
  const names = ['a', 'new/b', 'c'];
  const changes = [];
  for (const name of names) {
    const path = join(cass.root, name);
    changes.push({
      path,
      before: await currentVersion(path),
      after: versionOf(Buffer.from('new'), 0o100644),
    });
  }
  mkdirSync(journal.stepsFolder, { recursive: true });
  await journal.prepare({
    id: 'cut',
    changes,
    madeFolders: [join(cass.root, 'new')],
    removedFolders: [],
    caveats: [],
  });
  for (const [index, name] of names.entries())
    cass.write(index < landed ? name : `.cass-cut-${index}.tmp`, 'new');
}

test.each([0, 1, 2, 3])('a write that a crash cut short after %i files is taken back', async (landed) => {
  const cass = await startCass({ files: { a: 'a', c: 'c' } });
  const before = treeOf(cass.root);
  await crashWhileWriting(cass, landed);
  await storeOf((await cass.restart()).project).recover();
  expect(treeOf(cass.root)).toEqual(before);
});

test('recovery leaves a file that the user changed after the crash', async () => {
  const cass = await startCass({ files: { a: 'a', c: 'c' } });
  await crashWhileWriting(cass, 2);
  cass.write('a', 'mine');
  await storeOf((await cass.restart()).project).recover();
  expect([readdirSync(cass.root), cass.read('a')]).toEqual([['a', 'c'], 'mine']);
});

test('a damaged copy is never written into the project', async () => {
  const cass = await startCass({ files: { a: 'precious' } });
  await edit(cass.chat, { a: 'new' });
  const step = join(storeOf(cass.project).journal.stepsFolder, cass.chat.branch[0].step);
  writeFileSync(step, readFileSync(step).fill(0, 0, 4));
  await expect(restore(cass, { kind: 'undo' })).rejects.toThrow(/saved copy of a is damaged/);
  expect(cass.read('a')).toBe('new');
});

test.each(['index.json', 'pack'])("a baseline's damaged %s is rebuilt", async (name) => {
  let cass = await startCass({ files: { a: 'one' } });
  await shell(cass.chat, 'true');
  await cass.engine.close();
  writeFileSync(join(cass.project.stateFolder, 'checkpoints', 'baseline-0', name), '{');
  cass = await cass.restart();
  await shell(cass.chat, 'echo two > a');
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe('one');
});

test('bytes that rotted in a closed baseline are not trusted', async () => {
  let cass = await startCass({ files: { a: 'one' } });
  await shell(cass.chat, 'true');
  const folder = join(cass.project.stateFolder, 'checkpoints', 'baseline-0');
  await cass.engine.close();
  // As for a file that was not fresh, and so is not read again.
  const index = JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));
  index.rows[0][6] = statSync(join(cass.root, 'a')).ctimeMs;
  writeFiles(folder, { 'index.json': JSON.stringify(index), pack: 'rot' });
  cass = await cass.restart();
  await shell(cass.chat, 'echo two > a');
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe('one');
});

test.each([
  ['an edit', (chat) => edit(chat, { a: '3' })],
  ['a command', (chat) => shell(chat, 'printf 3 > a')],
])('%s whose record was never written gets it back', async (_name, step) => {
  let cass = await startCass({ files: { a: '1' } });
  await edit(cass.chat, { a: '2' });
  const log = readFileSync(cass.chat.log.file.path);
  await step(cass.chat);
  await cass.engine.close();
  writeFileSync(cass.chat.log.file.path, log);
  cass = await cass.restart();
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe('2');
});

test("a crash just before a command's step is committed keeps its changes, and they can be undone once", async () => {
  const first = await startCass({ files: { a: 'old' }, flags: { mode: 'full-access' } });
  await shell(first.chat, 'printf new > a');
  const { step } = first.chat.branch.find(({ type }) => type === 'checkpoint');
  const { stepsFolder } = storeOf(first.project).journal;
  const log = first.chat.log.file.path;
  await first.engine.close();
  renameSync(join(stepsFolder, step), join(stepsFolder, '..', 'pending'));
  writeFileSync(log, readFileSync(log, 'utf8').split('{"type":"checkpoint"')[0]);

  const cass = await first.restart();
  await storeOf(cass.project).recover();
  expect(cass.read('a')).toBe('new');
  await restore(cass, { kind: 'undo' });
  expect(cass.read('a')).toBe('old');
  expect(cass.chat.branch.filter((record) => record.step === step)).toHaveLength(1);
});
