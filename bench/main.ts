// Usage: npm run bench -- [--runs N] [NAME…], where a NAME is part of a file's name in scenarios/.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { cass } from './agent.ts';
import { median, type Figures, type Scenario } from './scenario.ts';

const AGENTS = [cass];

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const files = readdirSync(new URL('scenarios', import.meta.url));
const chosen = files.filter(
  (file) => positionals.length === 0 || positionals.some((name) => file.includes(name)),
);
if (chosen.length === 0) throw new Error(`No scenario has that name. There are: ${files.join(', ')}.`);

console.log(
  `Medians of ${values.runs}. Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}`,
);
for (const file of chosen) {
  const scenario = ((await import(`./scenarios/${file}`)) as { default: Scenario }).default;
  const results = AGENTS.map((agent) => ({ agent, runs: [] as Figures[] }));
  // Interleaved, so that a busy moment on the machine costs every agent alike.
  for (let run = 0; run < Number(values.runs); run++) {
    for (const { agent, runs } of results) runs.push(await scenario.measure(agent));
  }

  const table: Record<string, Figures> = {};
  for (const { agent, runs } of results) {
    for (const label of Object.keys(runs[0] ?? {})) {
      const middle = median(runs.map((figures) => figures[label] ?? NaN));
      (table[label] ??= {})[agent.name] = Number(middle.toFixed(middle < 100 ? 1 : 0));
    }
  }
  console.log(`\n${scenario.title}`);
  console.table(table);
}
