import { readStep, runSteps } from '../headless.ts';
import { median, type Scenario } from '../scenario.ts';
import { onStage } from '../stage.ts';

const STEPS = 205;

export default {
  title: 'Headless: 200 reads in one chat',
  peers: 'all',
  measure: (agent) =>
    onStage(agent, STEPS, async (stage) => {
      const reads = Array.from({ length: STEPS }, (_, index) => readStep(agent, index));
      const { steps } = await runSteps(stage, agent, reads);
      const [early, late] = [median(steps.slice(5, 14)), median(steps.slice(195, 204))];
      return { 'Read at step 10, ms': early, 'Read at step 200, ms': late, 'Growth, times': late / early };
    }),
  targets: { 'Growth, times': { atMost: 1.5 } },
} satisfies Scenario;
