import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastOf } from '#shared/views/calls.ts';
import { startCass } from '#testing/cass.ts';
import { edit, MANY_FILES, preview, restore, shell, treeOf } from '#testing/checkpoints.ts';
import { runGit } from '#testing/scratch.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { trackChanges, writeChange } from './checkpoints.ts';

const UNDO = { kind: 'undo' };
const REDO = { kind: 'redo' };
const last = (chat) => lastOf(chat.branch, 'checkpoint');

function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

/** Starts a command, and resolves once it is running. */
async function longCommand(chat) {
  const [started, released] = [gate(), gate()];
  const done = trackChanges(chat, 'long', () => (started.open(), released));
  await started;
  return () => (released.open(), done);
}

describe.each([
  ['scanned', {}],
  ['watched', MANY_FILES],
])('commands in a %s project', (_name, filler) => {
  const start = (files, options) => startCass({ files: { ...filler, ...files }, ...options });

  test.each([true, false])('what a command did is taken back and redone (git: %s)', async (git) => {
    const cass = await start({ a: '1\n', b: 'b\n' }, { git });
    const before = treeOf(cass.root);
    await shell(cass.chat, 'echo 2 > a; rm b; touch c');
    const after = treeOf(cass.root);
    expect(last(cass.chat)).toMatchObject({ kind: 'command', fileCount: 3 });
    await restore(cass, UNDO);
    expect(treeOf(cass.root)).toEqual(before);
    await restore(cass, REDO);
    expect(treeOf(cass.root)).toEqual(after);
  });

  test('renames, modes, links, binary files and folders come back exactly, step by step', async () => {
    const cass = await start({
      'src/deep/a': 'a',
      bin: Buffer.from([0, 255, 1]),
      run: 'x',
      'é "q"\n.txt': 'odd',
    });
    const trees = [];
    for (const line of [
      'mv src lib; chmod +x run',
      'mkdir src; echo new > lib/deep/a; echo other > src/a',
      'printf "\\0\\1" > bin; ln -s run link; ln -s nowhere dangling; rm é*',
      'rm run; mkdir -p run/in/empty; echo f > run/in/f; ln -sfn bin link',
      'rm -r run lib; echo file > run; ln -s src lib',
      'rm -r src; mkdir src; echo again > src/a',
      'echo later >> src/a',
    ]) {
      trees.push(treeOf(cass.root));
      await shell(cass.chat, line);
    }
    const end = treeOf(cass.root);
    for (const tree of trees.toReversed()) {
      await restore(cass, UNDO);
      expect(treeOf(cass.root)).toEqual(tree);
    }
    for (const tree of [...trees.slice(1), end]) {
      await restore(cass, REDO);
      expect(treeOf(cass.root)).toEqual(tree);
    }
  });

  test('a file saved a moment before a command is never blamed on it', async () => {
    const cass = await start({ mine: '00' });
    for (let round = 10; round < 40; round++) {
      cass.write('mine', `${round}`);
      cass.write(`new/${round}/file`, 'made');
      await trackChanges(cass.chat, 'nothing', async () => {});
    }
    expect(last(cass.chat)).toBeUndefined();
    cass.write('mine', '98');
    await trackChanges(cass.chat, 'overwrite', async () => cass.write('mine', '99'));
    await restore(cass, UNDO);
    expect(cass.read('mine')).toBe('98');
  });

  test('a change to the ignore rules neither creates nor deletes anything', async () => {
    const cass = await start({ '.gitignore': '.env\nout/\n', '.env': 'secret', 'out/x': 'x', kept: 'k' });
    const before = treeOf(cass.root);
    await shell(cass.chat, 'echo kept > .gitignore');
    expect(last(cass.chat).paths).toEqual(['.gitignore']);
    await restore(cass, UNDO);
    expect(treeOf(cass.root)).toEqual(before);
  });

  test('ignored files that change are named, and an undo never deletes one that was renamed', async () => {
    const cass = await start({ '.gitignore': '.env\nout/\n', '.env': 'secret', 'out/x': 'x', a: '1' });
    await shell(cass.chat, 'mv .env env.txt; mv out built; echo 2 > a');
    expect(last(cass.chat).paths).toEqual(['a']);
    expect(last(cass.chat).caveats.join()).toMatch(/not covered \(ignored\): (\.env, out|out, \.env)/);
    await restore(cass, UNDO);
    expect([cass.read('env.txt'), cass.read('built/x'), cass.read('a')]).toEqual(['secret', 'x', '1']);
  });

  test("another chat's edits and commands are subtracted from a command that spans them", async () => {
    const cass = await start({ a: 'a', b: 'b', c: 'c', both: '1\n\n2\n' });
    const other = chatsOf(cass.engine).create(cass.project);
    const finish = await longCommand(cass.chat);
    await shell(other, 'echo C > c');
    await edit(other, { b: 'B', both: 'one\n\n2\n' });
    cass.write('a', 'A');
    cass.write('both', 'one\n\ntwo\n');
    await finish();
    expect(last(cass.chat).paths.toSorted()).toEqual(['a', 'both']);
    await restore(cass, UNDO);
    expect(['a', 'b', 'c', 'both'].map((name) => cass.read(name))).toEqual(['a', 'B', 'C\n', 'one\n\n2\n']);
  });

  test('a project that a command deleted whole comes back', async () => {
    const cass = await start({ 'src/a': 'a' });
    const before = treeOf(cass.root);
    await shell(cass.chat, 'rm -rf "$PWD"');
    await restore(cass, UNDO);
    expect(treeOf(cass.root)).toEqual(before);
  });

  test('after a restart, old steps can be undone and edits made meanwhile are the new baseline', async () => {
    let cass = await start({ a: '1', b: '1' });
    await shell(cass.chat, 'printf 2 > a');
    await cass.engine.close();
    cass.write('b', '5');
    cass = await cass.restart();
    await shell(cass.chat, 'printf 6 > b');
    await restore(cass, UNDO);
    await restore(cass, UNDO);
    expect([cass.read('a'), cass.read('b')]).toEqual(['1', '5']);
  });
});

test('a command that floods the watcher loses no change', async () => {
  const cass = await startCass({ files: { ...MANY_FILES, a: 'a' } });
  await shell(cass.chat, 'for i in $(seq 9000); do echo $i > x; echo $i > y; done; rm x y; echo A > a');
  expect(last(cass.chat).paths).toEqual(['a']);
});

test('a file that git tracks is covered even if a rule ignores it', async () => {
  const cass = await startCass({ git: true, files: { 'dist/kept.js': '1' } });
  cass.write('.gitignore', 'dist/\n');
  await shell(cass.chat, 'echo 2 > dist/kept.js; echo 2 > dist/built.js');
  expect(last(cass.chat).paths).toEqual(['dist/kept.js']);
});

test('no .git folder is touched, nested ones included, and their files are covered', async () => {
  const cass = await startCass({ git: true, files: { a: '1' } });
  cass.write('nested/n', '1');
  runGit(join(cass.root, 'nested'), 'init', '--quiet');
  runGit(join(cass.root, 'nested'), 'add', 'n');
  const before = treeOf(cass.root);
  await shell(cass.chat, 'echo 2 > a; echo 2 > nested/n');
  await restore(cass, UNDO);
  expect(treeOf(cass.root)).toEqual(before);
});

test('a command that moves HEAD says so', async () => {
  const cass = await startCass({ git: true, files: { a: '1' } });
  await shell(cass.chat, 'echo 2 > a; git commit -qam two');
  expect((await preview(cass, UNDO)).caveats.join()).toMatch(
    /HEAD moved from main \(\w{7}\) to main \(\w{7}\)/,
  );
});

test('a huge file is skipped and named, and costs no storage', async () => {
  const cass = await startCass({ files: { a: '0', 'big.bin': '' } });
  truncateSync(join(cass.root, 'big.bin'), 5 * 2 ** 30);
  for (let round = 1; round <= 10; round++) await shell(cass.chat, `echo ${round} > a`);
  expect(await cass.command('/diff')).toContain('(over 32 MB): big.bin');
  expect(JSON.stringify(treeOf(join(cass.project.stateFolder, 'checkpoints'))).length).toBeLessThan(50_000);
});

test('a file that outgrows the limit can still be put back', async () => {
  const cass = await startCass({ files: { log: 'small' } });
  await trackChanges(cass.chat, 'grow', async () => truncateSync(join(cass.root, 'log'), 33 * 2 ** 20));
  await restore(cass, UNDO, { decisions: [{ path: 'log', choice: 'overwrite' }] });
  expect(cass.read('log')).toBe('small');
});

test('the store keeps under its cap by dropping the oldest steps, and says when one is gone', async () => {
  let cass = await startCass({ files: { a: '' }, settings: { checkpointStoreMb: 1 } });
  for (let round = 0; round < 10; round++) await edit(cass.chat, { a: `${round}`.repeat(100_000) });
  cass = await cass.restart();
  const steps = join(cass.project.stateFolder, 'checkpoints', 'steps');
  expect(readdirSync(steps).reduce((sum, name) => sum + statSync(join(steps, name)).size, 0)).toBeLessThan(
    2 ** 20,
  );
  await expect(preview(cass, { kind: 'record', record: null, moveHead: false })).rejects.toThrow(
    /no longer in/,
  );
  await restore(cass, UNDO);
  expect(cass.read('a')).toBe('8'.repeat(100_000));
});

test('a home folder is not copied: commands say so once, and edits are still covered', async () => {
  const cass = await startCass({ files: { a: '1' } });
  cass.engine.env.HOME = cass.root;
  await shell(cass.chat, 'true');
  await shell(cass.chat, 'true');
  expect(cass.chat.branch).toMatchObject([{ fileCount: 0, caveats: [expect.stringMatching(/home folder/)] }]);
  await edit(cass.chat, { a: '2' });
  await restore(cass, UNDO);
  expect(cass.read('a')).toBe('1');
});

test('a command that waits for the baseline can be cancelled, and then never runs', async () => {
  const cass = await startCass({ files: MANY_FILES });
  const controller = new AbortController();
  const tracked = trackChanges(cass.chat, 'touch', async () => cass.write('ran', ''), controller.signal);
  controller.abort(new Error('Stopped'));
  await expect(tracked).rejects.toThrow('Stopped');
  expect(existsSync(join(cass.root, 'ran'))).toBe(false);
});

test('a command that fails, or that quitting cuts short, still has its checkpoint', async () => {
  let cass = await startCass({ files: { a: '1' } });
  await expect(shell(cass.chat, 'printf 2 > a; exit 1')).rejects.toThrow('Command failed');
  const started = gate();
  void cass.chat.work((signal) =>
    trackChanges(cass.chat, 'long', () => {
      cass.write('a', '3');
      started.open();
      return new Promise((resolve) => signal.addEventListener('abort', resolve));
    }),
  );
  await started;
  cass = await cass.restart();
  await restore(cass, UNDO);
  expect(cass.read('a')).toBe('2');
  await restore(cass, UNDO);
  expect(cass.read('a')).toBe('1');
});

describe('background jobs', () => {
  const inBackground = (command) => ({ calls: [{ name: 'shell', input: { command, background: true } }] });
  const start = () => startCass({ files: { a: '1\n' }, flags: { mode: 'full-access' } });

  test('one that ends within the turn can be undone', async () => {
    const cass = await start();
    cass.model.reply(inBackground('until [ -e ../OUT/go ]; do sleep 0.02; done; echo 2 > a'), async () => {
      cass.write('../OUT/go', '');
      await cass.until(() => last(cass.chat));
      return 'Done.';
    });
    await cass.send('Go');
    await restore(cass, UNDO);
    expect(cass.read('a')).toBe('1\n');
  });

  test("one that outlasts the turn is not blamed for the user's edits", async () => {
    const cass = await start();
    cass.model.reply(inBackground('sleep 60'), () => (cass.write('a', 'mine'), 'Done.'));
    await cass.send('Go');
    await shell(cass.chat, 'true');
    expect(last((await cass.restart()).chat)).toBeUndefined();
  });
});

describe('edits', () => {
  test('what hooks change afterwards is part of the same checkpoint', async () => {
    const cass = await startCass({ files: { a: 'old' } });
    const files = [{ path: join(cass.root, 'a'), before: Buffer.from('old'), after: Buffer.from('new') }];
    await writeChange(cass.chat, { label: 'Edit a', files }, async () => {
      cass.write('a', 'formatted');
      cass.write('report', 'x');
    });
    await restore(cass, UNDO);
    expect(Object.keys(treeOf(cass.root))).toEqual(['a']);
    expect(cass.read('a')).toBe('old');
  });

  test('a file that changed since it was read stops the whole change', async () => {
    const cass = await startCass({ files: { a: 'a', b: 'mine' } });
    const before = treeOf(cass.root);
    const files = ['a', 'b'].map((name) => ({
      path: join(cass.root, name),
      before: Buffer.from(name),
      after: Buffer.from('new'),
    }));
    await expect(writeChange(cass.chat, { label: 'Edit', files })).rejects.toThrow(/^b changed on disk/);
    expect(treeOf(cass.root)).toEqual(before);
  });

  test('a read-only file stops the whole change', async () => {
    const cass = await startCass({ files: { a: 'a', b: 'b' } });
    chmodSync(join(cass.root, 'b'), 0o444);
    const before = treeOf(cass.root);
    await expect(edit(cass.chat, { a: 'A', 'new/c': 'C', b: 'B' })).rejects.toThrow(/^b .*read-only/);
    expect(treeOf(cass.root)).toEqual(before);
    expect(last(cass.chat)).toBeUndefined();
  });

  test('a failure after some files have landed takes those back', async () => {
    const cass = await startCass({ files: { a: 'a', gone: 'g', file: 'f' } });
    const before = treeOf(cass.root);
    await expect(
      edit(cass.chat, { a: 'A', gone: null, 'new/deep/c': 'C', 'file/under': 'x' }),
    ).rejects.toThrow(/file is in the way/);
    expect(treeOf(cass.root)).toEqual(before);
  });

  test('a checkpoint that cannot be saved writes nothing', async () => {
    const cass = await startCass({ files: { a: 'a' } });
    await edit(cass.chat, { first: '' });
    rmSync(join(cass.project.stateFolder, 'checkpoints', 'order'));
    mkdirSync(join(cass.project.stateFolder, 'checkpoints', 'order'), { recursive: true });
    const before = treeOf(cass.root);
    await expect(edit(cass.chat, { a: 'A', b: 'B' })).rejects.toThrow(/nothing was written/);
    expect(treeOf(cass.root)).toEqual(before);
  });

  test('a restore never writes through a link that has replaced a folder', async () => {
    const cass = await startCass({ files: { 'd/f': 'f' } });
    await edit(cass.chat, { 'd/f': null });
    rmSync(join(cass.root, 'd'), { recursive: true });
    symlinkSync(cass.outside, join(cass.root, 'd'));
    await expect(restore(cass, UNDO)).rejects.toThrow(/d is in the way/);
    expect(readdirSync(cass.outside)).toEqual([]);
  });
});
