import { makeScratch, writeFiles } from '#testing/scratch.ts';
import { startScriptedModel } from '#testing/scripted-model.ts';
import { Random } from '../faults/random.ts';
import { Served } from '../faults/served.ts';
import { BALLAST, makeSmallDisks } from '../faults/small-disks.ts';
import { callsBetween, changed, commandBetween, differences, firstTree, readTree } from '../faults/tree.ts';
import { test as base, expect } from './fixtures.ts';

export { expect };

/** `serve` starts `cass serve` on a project of 48 files. With `confined`, it and `CASS_HOME` are small disks. */
export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, provide) => {
    const cleanups = [];
    await provide(async ({ confined = false, args = ['--full-access'] } = {}) => {
      base.skip(confined && process.platform !== 'linux', 'Needs a mount namespace');
      const scratch = makeScratch();
      const model = await startScriptedModel();
      const disks = confined ? await makeSmallDisks([scratch.root, scratch.home]) : undefined;
      const cass = new Served(scratch, model, { args, wrapper: disks?.wrapper });
      cleanups.push(scratch.remove, model.close, disks?.close, () => cass.stop());
      const stage = stageOf(cass, disks);
      writeFiles(stage.reach(scratch.root), firstTree());
      await cass.restart();
      return stage;
    });
    for (const cleanup of cleanups.toReversed()) await cleanup?.();
  },
});

function stageOf(cass, disks) {
  const { root, home, outside } = cass.scratch;
  const random = new Random('faults');
  const reach = disks?.reach ?? ((path) => path);
  let names = 0;
  let calls;
  cass.model.otherwise(() => {
    const reply = calls ? { calls } : 'Done.';
    calls = undefined;
    return reply;
  });

  function files() {
    const { [BALLAST]: _, ...tree } = readTree(reach(root));
    return tree;
  }

  return {
    cass,
    disks,
    root,
    home,
    reach,
    files,
    expectFiles: (tree) => expect(differences(files(), tree)).toEqual([]),
    /** Readies the model to change many files at its next request, and gives the files before and after. */
    propose(by = 'edit') {
      const name = `n${++names}`;
      const before = files();
      const after = changed(before, name, random);
      calls =
        by === 'edit'
          ? callsBetween(before, after)
          : [{ name: 'shell', input: { command: commandBetween(before, after, `${outside}/${name}`) } }];
      return { before, after };
    },
    /** Sends a message, and gives all that the turn said. */
    async turn(next = calls) {
      calls = next;
      const from = cass.acknowledged.size;
      await cass.send('Go.');
      calls = undefined;
      return [...cass.acknowledged.values()]
        .slice(from)
        .map(({ text = '', caveats = [] }) => [text, ...caveats].join('\n'))
        .join('\n');
    },
    /** The checks that end every fault: no record is lost, and a change can be made and taken back. */
    async expectWorking() {
      for (const by of ['edit', 'command']) {
        const { before, after } = this.propose(by);
        expect(await this.turn()).toMatch(/Done\.$/);
        this.expectFiles(after);
        await cass.restore('undo');
        this.expectFiles(before);
      }
      await cass.checkRecords();
    },
  };
}
