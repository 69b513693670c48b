// Usage: npm run bench -- [--peers] [--runs N] [NAME…], where a NAME is part of a file's name in scenarios/.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { cass } from './agent.ts';
import { PEERS } from './peers.ts';
import { median, type Columns, type Scenario, type SoloScenario } from './scenario.ts';
import { tableOf } from './table.ts';

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string' }, peers: { type: 'boolean' } },
  allowPositionals: true,
});
const files = readdirSync(new URL('scenarios', import.meta.url));
const chosen = files.filter(
  (file) => positionals.length === 0 || positionals.some((name) => file.includes(name)),
);
if (chosen.length === 0) throw new Error(`No scenario has that name. There are: ${files.join(', ')}.`);

// An exit removes the large projects, and a signal alone would leave them.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const runCount = Number(values.runs ?? (values.peers ? 5 : 1));
console.log(
  `Medians of ${runCount}. Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}`,
);
for (const file of chosen) {
  const scenario = ((await import(`./scenarios/${file}`)) as { default: Scenario | SoloScenario }).default;
  if (values.peers && !('peers' in scenario) && positionals.length === 0) continue;
  const runs: Columns[] = [];
  while (runs.length < runCount) {
    runs.push(await ('measure' in scenario ? sideBySide(scenario) : scenario.measureColumns()));
  }
  console.log(`\n${scenario.title}\n`);
  console.log(tableOf(mediansOf(runs), scenario.targets));
}

/** Agents take turns within each run, so that a busy moment on the machine costs them all alike. */
async function sideBySide(scenario: Scenario): Promise<Columns> {
  const peers = PEERS.filter(({ window }) => scenario.peers === 'all' || (scenario.peers && window));
  const columns: Columns = {};
  for (const agent of values.peers ? [cass, ...peers] : [cass])
    columns[agent.name] = await scenario.measure(agent);
  return columns;
}

function mediansOf(runs: Columns[]): Columns {
  const medians: Columns = {};
  for (const [name, figures] of Object.entries(runs[0] ?? {})) {
    for (const label of Object.keys(figures)) {
      (medians[name] ??= {})[label] = median(runs.map((run) => run[name]?.[label] ?? NaN));
    }
  }
  return medians;
}
