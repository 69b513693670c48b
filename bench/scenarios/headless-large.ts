import { measureTask } from '../headless.ts';
import type { Scenario } from '../scenario.ts';

export default {
  title: 'Headless: 20 steps in 20,000 files',
  measure: (agent) => measureTask(agent, 20_000),
} satisfies Scenario;
