import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { runRound } from '../faults/round.ts';
import { differences } from '../faults/tree.ts';
import { expect, test } from './faults-helpers.ts';

test('kills at random points lose nothing', async () => {
  test.skip(process.platform === 'win32', 'Its commands need a POSIX shell');
  test.slow();
  const phases = new Set();
  await runRound('short', 20, ({ phase }) => phases.add(phase));
  expect(phases.size).toBeGreaterThan(3);
});

for (const disk of ['root', 'home']) {
  for (const by of ['edit', 'command']) {
    if (disk === 'root' && by === 'command') continue;
    test(`wherever the ${disk} disk fills up, one ${by} and its undo are all or nothing`, async ({
      serve,
    }) => {
      const stage = await serve({ confined: true, args: ['--workspace-edit'] });
      const { cass, disks } = stage;
      await stage.expectWorking();
      let refusals = 0;
      let warning;
      for (const spare of [0, 1, 2, 4, 8, 16, 32, 64, 128, 1024, 0]) {
        const { before, after } = stage.propose(by);
        disks.fill(stage[disk], spare);
        const from = cass.acknowledged.size;
        const said = await stage.turn();
        disks.free(stage[disk]);
        const landed = differences(stage.files(), before).length > 0;
        stage.expectFiles(landed ? after : before);
        // The warning that commands are not covered is given once, and holds until one is covered again.
        const steps = [...cass.acknowledged.values()].slice(from).filter(({ kind }) => kind === by);
        if (steps.length > 0) warning = steps[0].fileCount === 0 ? said : undefined;
        if (!landed || warning) {
          expect(landed ? warning : said).toMatch(/disk is full|Free some space/);
          refusals++;
          continue;
        }

        disks.fill(stage[disk], Math.min(spare, 2));
        await expect(cass.restore('undo')).rejects.toThrow(/disk is full|Free some space/);
        disks.free(stage[disk]);
        stage.expectFiles(after);
        await cass.restore('undo');
        stage.expectFiles(before);
      }
      expect(refusals).toBeGreaterThan(0);
      expect(refusals).toBeLessThan(11);
      await stage.turn();
      await cass.restart();
      await stage.expectWorking();
    });
  }
}

test('Cass starts on a full disk, says so, and goes on once there is room', async ({ serve }) => {
  const stage = await serve({ confined: true });
  await stage.expectWorking();
  await stage.cass.stop('SIGTERM');
  stage.disks.fill(stage.home);
  await expect(stage.cass.restart()).rejects.toThrow(/disk is full|Free some space/);
  stage.disks.free(stage.home);
  const names = readdirSync(stage.reach(stage.home), { recursive: true });
  expect(names.filter((name) => name.endsWith('.jsonl.lock'))).toEqual([]);
  await stage.cass.open();
  await stage.expectWorking();
});

for (const [what, mode] of [
  ['file', 0o444],
  ['folder', 0o555],
]) {
  test(`a read-only ${what} stops a whole change and a whole undo, and is named`, async ({ serve }) => {
    const stage = await serve({ confined: true });
    const lock = ({ before, after }) => {
      const name = differences(before, after).findLast((path) => path in before && path in after);
      const path = stage.reach(join(stage.root, name, what === 'file' ? '' : '..'));
      chmodSync(path, mode);
      return () => chmodSync(path, mode | 0o200);
    };
    const refused = stage.propose();
    let unlock = lock(refused);
    expect(await stage.turn()).toMatch(/test\/\d+\.txt or its folder is read-only/);
    stage.expectFiles(refused.before);
    unlock();

    const change = stage.propose();
    await stage.turn();
    unlock = lock(change);
    await expect(stage.cass.restore('undo')).rejects.toThrow(/test\/.* or its folder is read-only/);
    stage.expectFiles(change.after);
    unlock();
    await stage.cass.restore('undo');
    stage.expectFiles(change.before);
    await stage.expectWorking();
  });
}

test('a project folder that vanishes is named, is not made anew, and works when it is back', async ({
  serve,
}) => {
  const stage = await serve();
  const { cass, root } = stage;
  const { before, after } = stage.propose('command');
  await stage.turn();
  renameSync(root, `${root}-moved`);
  for (const call of [
    { name: 'write_file', input: { path: 'new.txt', content: 'new\n' } },
    { name: 'shell', input: { command: 'echo new > new.txt' } },
    { name: 'grep', input: { pattern: 'line' } },
  ]) {
    expect(await stage.turn([call])).toMatch(/project no longer exists/);
    expect(existsSync(root)).toBe(false);
  }

  renameSync(`${root}-moved`, root);
  stage.expectFiles(after);
  await cass.restore('undo');
  stage.expectFiles(before);
  await cass.restart();
  await stage.expectWorking();
});

const DAMAGE = {
  'cut short': (path, bytes) => writeFileSync(path, bytes.subarray(0, bytes.length >> 1)),
  overwritten: (path, bytes) => writeFileSync(path, bytes.fill('#', bytes.length >> 2, bytes.length >> 1)),
  deleted: (path) => rmSync(path),
};

/** `undoes` is whether the steps from before the damage must still be undoable. */
for (const [what, pattern, undoes] of [
  ['indexes', /index\.json$/, true],
  ['locks', /lock$/, true],
  ['blobs', /^blobs\/\w+\/\w+$/, true],
  ['drafts and input history', /drafts\/.|input-history/, true],
  ['copies of the project', /\/(pack|commands)$/, true],
  ['lists of steps', /\/order$/, true],
  ['steps', /\/steps\/./, false],
]) {
  test(`damaged ${what} never reach the project, and the chat goes on`, async ({ serve }) => {
    const stage = await serve({ args: ['--workspace-edit'] });
    const { cass, home } = stage;
    const image = readFileSync(join(import.meta.dirname, '../resources/icon.png'));
    const draft = { text: 'Half a thought', images: [], attachments: [] };

    for (const damage of Object.values(DAMAGE)) {
      const { chat } = cass;
      const { images } = await cass.call('composer.attach', {
        name: 'a.png',
        base64: image.toString('base64'),
      });
      await cass.call('composer.saveDraft', { chat, draft });
      await cass.call('composer.addToHistory', { chat, text: 'Earlier' });
      const done = stage.propose('command');
      await stage.turn();
      const waiting = stage.propose();
      await cass.call('chat.send', { chat, text: 'Look.', images });
      await cass.until(() => cass.live.approvals[0]);
      await cass.stop();

      const paths = readdirSync(home, { recursive: true }).filter((path) =>
        pattern.test(path.replaceAll(sep, '/')),
      );
      expect(paths).not.toEqual([]);
      for (const path of paths) damage(join(home, path), readFileSync(join(home, path)));
      await cass.restart();
      await cass.call('composer.draft', { chat });
      await cass.call('composer.addToHistory', { chat, text: 'Later' });

      // What a review shows is what is on disk, and what would be written.
      await cass.until(() => !cass.live.busy || cass.live.approvals[0]);
      for (const file of cass.live.approvals[0]?.files ?? []) {
        for (const side of ['before', 'after'].filter((name) => file[name])) {
          const text = await cass.call('blob.text', { blob: file[side] });
          expect(text === waiting[side][file.path.replaceAll(sep, '/')]).toBe(true);
        }
      }
      await cass.finishTurn(false);
      stage.expectFiles(done.after);

      await stage.expectWorking();
      const refusal = await cass.restore('undo').catch(({ message }) => message);
      if (undoes) expect(refusal).toBeUndefined();
      else if (refusal) expect(refusal).toMatch(/damaged|no longer in the checkpoint store/);
      stage.expectFiles(refusal ? done.after : done.before);
    }
    const sent = cass.model.requests.flatMap(({ body }) => JSON.stringify(body).match(/base64,[^"]*/g) ?? []);
    expect(new Set(sent).size).toBe(1);
  });
}

test('a damaged log costs only its damaged lines, and the last step can still be undone', async ({
  serve,
}) => {
  const stage = await serve();
  const { cass, home } = stage;
  await stage.expectWorking();
  const { before } = stage.propose();
  await stage.turn();
  await cass.stop();

  const name = readdirSync(home, { recursive: true }).find((path) => path.endsWith('.jsonl'));
  const lines = readFileSync(join(home, name), 'utf8').trimEnd().split('\n');
  const first = (type) => lines.findIndex((line) => line.startsWith(`{"type":"${type}"`));
  const lost = [0, first('result') + 1, lines.length - 1];
  const damaged = lines.map((line, index) => (lost.includes(index) ? line.slice(0, 40) : line));
  writeFileSync(join(home, name), damaged.join('\n'));
  const kept = [...cass.acknowledged.keys()].filter(
    (id) => !lost.some((at) => lines[at].includes(`"id":"${id}"`)),
  );

  cass.acknowledged.clear();
  await cass.restart();
  expect([...cass.acknowledged.keys()]).toEqual(expect.arrayContaining(kept));
  await cass.restore('undo');
  stage.expectFiles(before);
  expect(await stage.turn()).toMatch(/Done\.$/);
});
