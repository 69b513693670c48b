import assert from 'node:assert/strict';
import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { rgPath } from '@vscode/ripgrep';
import { isolatedEnvironment } from '#testing/environment.ts';
import { makeScratch, type Scratch } from '#testing/scratch.ts';
import {
  startScriptedModel,
  type ScriptedModel,
  type ScriptedReply,
  type ScriptedRequest,
} from '#testing/scripted-model.ts';
import type { Agent } from './agent.ts';
import { projectOf, type ProjectKind } from './projects.ts';

const RUN_LIMIT_MS = 180_000;

/** A git project, a home and a scripted model, for one run of one agent. */
export interface Stage extends Scratch {
  model: ScriptedModel;
  env: Record<string, string>;
  start(command: string[], cwd?: string): ChildProcessWithoutNullStreams;
  onEnd(cleanup: () => unknown): void;
}

/** The agent has run once elsewhere, so its own caches are warm. It has never seen this project. */
export async function onStage<Result>(
  agent: Agent,
  project: ProjectKind,
  use: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const root = projectOf(project);
  const scratch = makeScratch();
  const model = await startScriptedModel({ protocol: agent.protocol, strict: false });
  const env = isolatedEnvironment(scratch);
  // Every agent searches with the same ripgrep.
  env.PATH += delimiter + dirname(rgPath);
  const cleanups: (() => unknown)[] = [() => scratch.remove(), () => model.close()];
  const start: Stage['start'] = ([file = '', ...args], cwd = root) => {
    const child = spawn(file, args, { cwd, env });
    child.stdin.end();
    cleanups.push(() => child.kill() && once(child, 'exit'));
    return child;
  };
  const stage: Stage = {
    ...scratch,
    root,
    model,
    env,
    start,
    onEnd: (cleanup) => void cleanups.push(cleanup),
  };
  try {
    agent.setUp?.(stage);
    await outputOf(start(agent.headless(stage, 'Hello.'), scratch.outside));
    model.requests.length = 0;
    const overdue = once(AbortSignal.timeout(RUN_LIMIT_MS), 'abort').then(() =>
      assert.fail(`${agent.name} hangs.`),
    );
    return await Promise.race([use(stage), overdue]);
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup();
  }
}

/** Waits for a good exit, and gives standard output. */
export async function outputOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  assert.equal(child.exitCode, 0, stderr);
  return stdout;
}

/** The address that a server prints. */
export async function addressOf({ stdout }: ChildProcess): Promise<string> {
  assert.ok(stdout);
  for await (const line of createInterface(stdout)) {
    const [address] = /http:\S+/.exec(line) ?? [];
    if (address) return address;
  }
  throw new Error('The server ended without printing its address.');
}

/** Has the model give these replies to the coming steps, and "Done." to whatever else is asked. */
export function script({ model }: Stage, ...replies: ScriptedReply[]): void {
  model.otherwise((request) => (isStep(request) && replies.shift()) || 'Done.');
}

/** Requests without tools are for titles and the like. */
export function isStep({ body }: ScriptedRequest): boolean {
  return Array.isArray(body.tools) && body.tools.length > 0;
}

export function messagesOf({ body }: ScriptedRequest): unknown[] {
  return (body.messages ?? body.input) as unknown[];
}
