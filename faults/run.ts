// Kills the built Cass at random points, and checks after each kill that nothing is lost.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { PHASES, runRound, type Kill } from './round.ts';

/** Each round has a project of its own, so that a failure leaves little to read. */
const KILLS_IN_ROUND = 20;

const { values } = parseArgs({ options: { kills: { type: 'string' }, seed: { type: 'string' } } });
const wanted = z.coerce.number().int().positive().default(100).parse(values.kills);
const seed = values.seed ?? String(randomInt(1e6));
const kills: Kill[] = [];
let failures = 0;

for (let round = 0; kills.length < wanted && failures < 5; round++) {
  const count = Math.min(KILLS_IN_ROUND, wanted - kills.length);
  await runRound(`${seed}.${round}`, count, (kill) => kills.push(kill)).catch((error: unknown) => {
    failures++;
    console.error(error);
  });
  console.log(`${kills.length} of ${wanted} kills`);
}

const rows = PHASES.map((phase) => {
  const landed = kills.filter((kill) => kill.phase === phase);
  return [phase, { kills: landed.length, 'half done': landed.filter(({ halfDone }) => halfDone).length }];
});
console.table(Object.fromEntries(rows));
console.log(`Seed ${seed}: ${kills.length} kills, ${failures} failed`);
process.exitCode = failures === 0 ? 0 : 1;
