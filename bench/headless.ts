import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptedRequest } from '#testing/scripted-model.ts';
import type { Agent, Call } from './agent.ts';
import { peakRss } from './memory.ts';
import { median, type Figures } from './scenario.ts';
import { onStage, outputOf, sourcePath, type Stage } from './stage.ts';

const ROUNDS = 5;

interface Step {
  call: Call;
  /** What its result must contain. */
  gives?: string;
}

interface Timings {
  firstRequest: number;
  whole: number;
  /** From each step's reply to the request that carries its result. */
  steps: number[];
  peakRss: number;
}

export function readStep(agent: Agent, index: number): Step {
  return { call: agent.read(sourcePath(index)), gives: `old_${index}_` };
}

export async function runSteps(stage: Stage, agent: Agent, steps: Step[]): Promise<Timings> {
  const { model } = stage;
  const answeredAt: number[] = [];
  let peak = NaN;
  model.otherwise(() => {
    const step = steps[answeredAt.length];
    if (!step) peak = peakRss(child.pid);
    answeredAt.push(performance.now());
    return step ? { calls: [step.call] } : 'All done.';
  });

  const startedAt = performance.now();
  const child = stage.start(agent.headless(model.url, 'Do the task.'));
  assert.match(await outputOf(child), /All done\./);
  const whole = performance.now() - startedAt;

  const [first, ...later] = model.requests;
  assert.ok(first && later.length === steps.length, 'Each step takes one request.');
  for (const [index, { messages }] of later.entries()) {
    const result = messages.at(-1)?.text ?? '';
    assert.ok(result.includes(steps[index]?.gives ?? ''), `Step ${index + 1} gave: ${result}`);
  }
  const stepTimes = later.map(({ at }, index) => at - (answeredAt[index] ?? NaN));
  return { firstRequest: first.at - startedAt, whole, steps: stepTimes, peakRss: peak };
}

/** Five rounds of read, edit, grep and a command that does next to nothing. */
export function measureTask(agent: Agent, fileCount: number): Promise<Figures> {
  return onStage(fileCount, async (stage) => {
    const rounds = Array.from({ length: ROUNDS }, (_, index) => index);
    const steps = rounds.flatMap((index) => [
      readStep(agent, index),
      { call: agent.edit(sourcePath(index), `old_${index}_`, `new_${index}_`) },
      { call: agent.grep(`new_${index}_`), gives: `file${index}.js` },
      { call: agent.shell(`echo $((${index} + 7000))`), gives: String(index + 7000) },
    ]);
    const timings = await runSteps(stage, agent, steps);
    for (const index of rounds) {
      assert.ok(readFileSync(join(stage.root, sourcePath(index)), 'utf8').includes(`new_${index}_`));
    }

    const stepTime = (place: number): number =>
      median(timings.steps.filter((_, index) => index % 4 === place));
    const { requests } = stage.model;
    return {
      'Spawn to first request, ms': timings.firstRequest,
      'Whole task, ms': timings.whole,
      'One read, ms': stepTime(0),
      'One edit, ms': stepTime(1),
      'One search, ms': stepTime(2),
      'One command, ms': stepTime(3),
      'Peak RSS, MiB': timings.peakRss,
      'First request, bytes': requests[0]?.bytes ?? NaN,
      'Requests that extend the last, %': 100 * shareExtending(requests),
    };
  });
}

/** Only a request that starts with all of the last one can use the provider's prompt cache. */
function shareExtending(requests: ScriptedRequest[]): number {
  const texts = requests.map(({ body }) => JSON.stringify([body.tools, body.messages]).slice(0, -2));
  return (
    texts.filter((text, index) => index > 0 && text.startsWith(texts[index - 1] ?? '')).length /
    (texts.length - 1)
  );
}
