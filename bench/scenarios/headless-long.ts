import { readStep, runSteps } from '../headless.ts';
import { median, type Scenario } from '../scenario.ts';
import { onStage } from '../stage.ts';

const STEPS = 205;

export default {
  title: 'Headless: a long chat',
  measure: (agent) =>
    onStage(STEPS, async (stage) => {
      const reads = Array.from({ length: STEPS }, (_, index) => readStep(agent, index));
      const { steps } = await runSteps(stage, agent, reads);
      const near = (step: number): number => median(steps.slice(step - 5, step + 4));
      return { 'Read at step 10, ms': near(10), 'Read at step 200, ms': near(200) };
    }),
} satisfies Scenario;
