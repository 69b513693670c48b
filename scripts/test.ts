// Runs every check, even after one fails, and ends with the total.
// `--installs` adds the slow tests of the packaged app and the npm installs.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { binOf, run } from './run.ts';
import { prepareMachine } from './test-machine.ts';

interface Tally {
  passed: number;
  failed: number;
}

interface Stage {
  name: string;
  command: string[];
  /** A stage without this counts as one test. */
  count?(): Tally | undefined;
}

const REPORTS = 'test-results';
const projects = process.argv.includes('--installs') ? ['app', 'installs'] : ['app'];

function report(name: string): unknown {
  const path = `${REPORTS}/${name}.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

const STAGES: Stage[] = [
  { name: 'Lint', command: [...binOf('oxlint'), '--type-aware'] },
  { name: 'Formatting', command: [...binOf('prettier'), '--check', '--log-level=warn', '.'] },
  { name: 'Types', command: binOf('typescript', 'tsc') },
  {
    name: 'Unit tests',
    command: [
      ...binOf('vitest'),
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile=${REPORTS}/unit.json`,
    ],
    count() {
      const unit = report('unit') as { numPassedTests: number; numFailedTests: number } | undefined;
      return unit && { passed: unit.numPassedTests, failed: unit.numFailedTests };
    },
  },
  { name: 'Build', command: [...binOf('tsx'), 'scripts/build.ts'] },
  {
    name: 'End-to-end tests',
    command: [...binOf('tsx'), 'scripts/e2e.ts', ...projects.map((name) => `--project=${name}`)],
    count() {
      const e2e = report('e2e') as { stats: { expected: number; unexpected: number } } | undefined;
      return e2e && { passed: e2e.stats.expected, failed: e2e.stats.unexpected };
    },
  },
];

prepareMachine();
rmSync(REPORTS, { recursive: true, force: true });
process.on('SIGINT', () => process.exit(130));

const total: Tally = { passed: 0, failed: 0 };
const failedStages: string[] = [];
for (const stage of STAGES) {
  console.log(`\n== ${stage.name}`);
  const ok = (await run(stage.command)) === 0;
  const { passed, failed } = stage.count?.() ?? { passed: Number(ok), failed: 0 };
  total.passed += passed;
  total.failed += ok ? failed : Math.max(failed, 1);
  if (!ok) failedStages.push(stage.name);
}

if (failedStages.length > 0) console.log(`\nFailed: ${failedStages.join(', ')}`);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed === 0 ? 0 : 1;
