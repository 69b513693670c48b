import { setTimeout as delay } from 'node:timers/promises';
import { cass } from '../agent.ts';
import { ServedEngine } from '../engine.ts';
import { cpuMilliseconds } from '../resources.ts';
import type { Scenario } from '../scenario.ts';
import { onStage } from '../stage.ts';

/** V8 tidies its heap a few times after a process goes quiet. */
const SETTLE_MS = 30_000;

export default {
  title: 'Engine: idle after a command, in 20,000 files',
  targets: { 'CPU time in 5 seconds, ms': { atMost: 5 } },
  measure: () =>
    onStage(cass, 20_000, async (stage) => {
      const engine = new ServedEngine(stage);
      await engine.start();
      await engine.use(await engine.newChat(), cass.shell('echo ran'), /ran/);
      await delay(SETTLE_MS);
      const before = cpuMilliseconds(engine.pid);
      await delay(5000);
      return { 'CPU time in 5 seconds, ms': cpuMilliseconds(engine.pid) - before };
    }),
} satisfies Scenario;
