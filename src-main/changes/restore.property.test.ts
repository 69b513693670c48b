import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCass } from '#testing/cass.ts';
import { edit, MANY_FILES, preview, restore } from '#testing/checkpoints.ts';
import { chatsOf } from '../chats/open-chats.ts';
import { trackChanges } from './checkpoints.ts';
import { checkpointsOf, stepsOf } from './history.ts';

const NAMES = ['a', 'b', 'c'];
const START = '0\n1\n2\n3\n4\n5\n';

const touch = { file: fc.constantFrom(...NAMES), line: fc.nat(5) };
const move = fc.oneof(
  fc.record({ by: fc.constantFrom('edit', 'command', 'user', 'user'), ...touch }),
  fc.record({
    by: fc.constantFrom('edit', 'command'),
    ...touch,
    removes: fc.constantFrom(true, false, false),
  }),
  fc.record({
    by: fc.constantFrom('undo', 'redo', 'record'),
    point: fc.nat(),
    moveHead: fc.boolean(),
    overwrite: fc.boolean(),
  }),
);

test.each([
  ['scanned', {}],
  ['watched', MANY_FILES],
])("restores never overwrite the user's edits unasked, and lose no byte (%s)", async (_name, files) => {
  const cass = await startCass({ files });
  const read = (name) => (existsSync(join(cass.root, 'play', name)) ? cass.read(`play/${name}`) : null);
  const put = (name, text) =>
    text === null ? rmSync(join(cass.root, 'play', name), { force: true }) : cass.write(`play/${name}`, text);
  const everything = () => NAMES.map(read);
  const usersLines = () =>
    everything()
      .join('')
      .match(/user \d+\n/g) ?? [];
  let serial = 0;

  async function play(moves) {
    const chat = chatsOf(cass.engine).create(cass.project);
    chat.append({ type: 'user', text: 'Go' });
    for (const name of NAMES) put(name, name === 'c' ? null : START);
    /** Whatever Cass replaced. */
    const replaced = new Set();
    /** The user's lines that a restore took off the disk or put back, which later restores may move again. */
    const handled = new Set();

    for (const { by, file, line, removes, point, moveHead, overwrite } of moves) {
      const [before, had] = [everything(), usersLines()];
      if (file) {
        const lines = (read(file) ?? START).split('\n');
        const text = removes
          ? null
          : lines
              .toSpliced(Math.min(line, lines.length - 1), 1, `${by} ${++serial}`)
              .join('\n')
              .replace(/\n?$/, '\n');
        if (by === 'user') put(file, text);
        else if (by === 'command') await trackChanges(chat, 'command', async () => put(file, text));
        else if (text !== read(file)) await edit(chat, { [`play/${file}`]: text });
      } else {
        const ids = [...chat.log.records.keys()];
        const target =
          by === 'record' ? { kind: by, record: ids[point % ids.length], moveHead } : { kind: by };
        const plan = await preview(cass, target, chat).catch(
          (error) => expect(error.message).toMatch(/nothing to/) && undefined,
        );
        if (!plan) continue;
        const conflicts = plan.files.filter(({ status }) => status === 'conflict');
        const decisions = conflicts.map(({ path }) => ({ path, choice: overwrite ? 'overwrite' : 'skip' }));
        await cass.call('restore.apply', { chat: chat.id, plan: plan.id, decisions });
        const lost = had.filter((mine) => !usersLines().includes(mine) && !handled.has(mine));
        if (!overwrite || conflicts.length === 0) expect(lost).toEqual([]);

        // Every restore can be taken back exactly.
        const after = everything();
        const takeBack = () =>
          restore(cass, { kind: 'checkpoint', record: checkpointsOf(chat).at(-1).id }, { chat });
        if (point % 3 === 0) {
          await takeBack();
          expect(everything()).toEqual(before);
          await takeBack();
          expect(everything()).toEqual(after);
        }
      }
      if (by === 'user') continue;
      for (const [index, text] of everything().entries())
        if (text !== before[index]) replaced.add(before[index]);
      for (const mine of had) if (!usersLines().includes(mine)) handled.add(mine);
    }

    const kept = new Set([null]);
    for (const checkpoint of checkpointsOf(chat)) {
      for (const { before } of (await stepsOf(chat, checkpoint)).flatMap((step) => step.changes)) {
        kept.add((await before?.load())?.toString());
      }
    }
    expect([...replaced].filter((text) => !kept.has(text))).toEqual([]);
    expect(readdirSync(join(cass.root, 'play')).filter((name) => !NAMES.includes(name))).toEqual([]);
    await chat.close();
  }

  const numRuns = Number(process.env.CASS_PROPERTY_RUNS ?? 20);
  await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 6, maxLength: 20, size: 'max' }), play), {
    seed: 3,
    numRuns,
  });
});
