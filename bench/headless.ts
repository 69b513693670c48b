import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScriptedRequest } from '#testing/scripted-model.ts';
import type { Agent, Call } from './agent.ts';
import { firstLine, sourcePath } from './projects.ts';
import { peakRss } from './resources.ts';
import { median, type Figures, type Scenario } from './scenario.ts';
import { isStep, messagesOf, onStage, outputOf, type Stage } from './stage.ts';

const ROUNDS = [0, 1, 2, 3, 4];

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
  requests: ScriptedRequest[];
}

export function readStep(agent: Agent, index: number): Step {
  return { call: agent.read(sourcePath(index)), gives: `old_${index}_` };
}

export async function runSteps(stage: Stage, agent: Agent, steps: Step[]): Promise<Timings> {
  const answeredAt: number[] = [];
  let peak = NaN;
  stage.model.otherwise((request) => {
    if (!isStep(request)) return 'A title';
    const step = steps[answeredAt.length];
    if (!step) peak = peakRss(child.pid);
    answeredAt.push(performance.now());
    return step ? { calls: [step.call] } : 'All done.';
  });

  const startedAt = performance.now();
  const child = stage.start(agent.headless(stage, 'Do the task.'));
  assert.match(await outputOf(child), /All done\./);
  const whole = performance.now() - startedAt;

  const requests = stage.model.requests.filter(isStep);
  const [first, ...later] = requests;
  assert.ok(first && later.length === steps.length, 'Each step takes one request.');
  for (const [index, request] of later.entries()) {
    const result = JSON.stringify(messagesOf(request).at(-1));
    assert.ok(result.includes(steps[index]?.gives ?? ''), `${agent.name}, step ${index + 1}: ${result}`);
  }
  const stepTimes = later.map(({ at }, index) => at - (answeredAt[index] ?? NaN));
  return { firstRequest: first.at - startedAt, whole, steps: stepTimes, peakRss: peak, requests };
}

/** Five rounds of read, edit, grep and a command that does next to nothing. */
export function taskScenario(fileCount: number, wholeTarget: number): Scenario {
  return {
    title: `Headless: 20 steps in ${fileCount.toLocaleString('en')} files`,
    peers: 'all',
    measure: (agent) => onStage(agent, fileCount, (stage) => measureTask(stage, agent)),
    targets: {
      'Spawn to first request, ms': { times: 0.75 },
      'Whole task, ms': { times: wholeTarget },
      'One edit, ms': { times: 0.1, peer: 'opencode' },
      'One command, ms': { times: 0.25, peer: 'opencode' },
      'Peak RSS, MiB': { times: 0.85 },
      'First request, bytes': { atMost: 11_000 },
      'Requests that break the prompt cache': { atMost: 0 },
    },
  };
}

async function measureTask(stage: Stage, agent: Agent): Promise<Figures> {
  const steps = ROUNDS.flatMap((index) => [
    readStep(agent, index),
    { call: agent.edit(sourcePath(index), firstLine(`old_${index}_`), firstLine(`new_${index}_`)) },
    { call: agent.grep(`new_${index}_`), gives: `file${index}.js` },
    { call: agent.shell(`echo ran_${index}_`), gives: `ran_${index}_` },
  ]);
  const { requests, ...timings } = await runSteps(stage, agent, steps);
  for (const index of ROUNDS) {
    assert.ok(readFileSync(join(stage.root, sourcePath(index)), 'utf8').includes(`new_${index}_`));
  }

  const stepTime = (place: number): number => median(timings.steps.filter((_, index) => index % 4 === place));
  return {
    'Spawn to first request, ms': timings.firstRequest,
    'Whole task, ms': timings.whole,
    'One read, ms': stepTime(0),
    'One edit, ms': stepTime(1),
    'One search, ms': stepTime(2),
    'One command, ms': stepTime(3),
    'Peak RSS, MiB': timings.peakRss,
    'First request, bytes': requests[0]?.bytes ?? NaN,
    'Requests that break the prompt cache': cacheBreaks(requests),
  };
}

/** Only a request that starts with all of the last one can use the provider's prompt cache. */
function cacheBreaks(requests: ScriptedRequest[]): number {
  const texts = requests.map((request) =>
    JSON.stringify([request.body.tools, messagesOf(request)]).slice(0, -2),
  );
  return texts.filter((text, index) => !text.startsWith(texts[index - 1] ?? '')).length;
}
