import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { MANY_FILES, restore, shell, treeOf } from '#testing/checkpoints.ts';
import { chatsOf } from '../chats/open-chats.ts';

const path = fc.constantFrom('a', 'A', 'a/a', 'a/-b c', 'A/a', 'é\n', 'é\n/a').map((name) => `'./${name}'`);
const line = fc
  .tuple(fc.nat(7), path, path, fc.nat(9))
  .map(
    ([kind, from, to, digit]) =>
      [
        `printf ${digit} > ${to}`,
        `printf '${digit}\\0' > new && mv new ${to}`,
        `rm -rf ${to}; mkdir -p ${to}; printf ${digit} > ${to}/a`,
        `rm -rf ${to}`,
        `mv ${from} ${to}`,
        `cp -RP ${from} ${to}`,
        `rm -rf ${to}; ln -s ${from} ${to}`,
        `test -f ${to} && chmod 7${digit % 8}0 ${to}`,
      ][kind],
  );
const command = fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => `cd play; ${lines.join('; ')}`);
const move = fc.oneof({ arbitrary: command, weight: 3 }, { arbitrary: fc.nat(), weight: 1 });

test.each([
  ['scanned', {}],
  ['watched', MANY_FILES],
])(
  'whatever commands do to a tree, any point of any branch comes back exactly (%s)',
  async (_name, files) => {
    const cass = await startCass({ files });
    const tree = () => treeOf(join(cass.root, 'play'));
    let serial = 0;

    async function play(moves) {
      execFileSync('sh', ['-c', 'rm -rf play; mkdir -p play/a; echo > play/a/a'], { cwd: cass.root });
      const chat = chatsOf(cass.engine).create(cass.project);
      const mark = () => ({ record: chat.append({ type: 'user', text: 'Go' }).id, tree: tree() });
      const points = [mark()];
      for (const next of [...moves, 0]) {
        if (typeof next === 'string') {
          // A command that changes folders alone is no step.
          await shell(chat, `${next}; echo ${++serial} > serial`);
          points.push(mark());
          continue;
        }
        const [left, point] = [tree(), points[next % points.length]];
        const go = () => restore(cass, { kind: 'record', record: point.record, moveHead: true }, { chat });
        await go();
        expect(tree()).toEqual(point.tree);
        await restore(cass, { kind: 'redo' }, { chat });
        expect(tree()).toEqual(left);
        await go();
      }
      await chat.close();
    }

    const numRuns = Number(process.env.CASS_PROPERTY_RUNS ?? 6);
    await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 3, maxLength: 10 }), play), {
      seed: 5,
      numRuns,
    });
  },
);
