import { measureTask } from '../headless.ts';
import type { Scenario } from '../scenario.ts';

export default {
  title: 'Headless: 20 steps in 50 files',
  measure: (agent) => measureTask(agent, 50),
} satisfies Scenario;
