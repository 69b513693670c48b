import { runSteps } from '../headless.ts';
import { median, type Scenario } from '../scenario.ts';
import { onStage } from '../stage.ts';

export default {
  title: 'Headless: the first checkpoint of 200,000 files',
  measure: (agent) =>
    onStage(200_000, async (stage) => {
      const steps = [1, 2, 3, 4, 5, 6].map((value) => ({
        call: agent.shell(`echo ${value} > count && cat count`),
        gives: String(value),
      }));
      const {
        steps: [first = NaN, ...later],
        peakRss,
      } = await runSteps(stage, agent, steps);
      return { 'First command, ms': first, 'Later commands, ms': median(later), 'Peak RSS, MiB': peakRss };
    }),
} satisfies Scenario;
