import assert from 'node:assert/strict';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isolatedEnvironment } from '#testing/environment.ts';
import { makeScratch, type Scratch } from '#testing/scratch.ts';
import { startScriptedModel, type ScriptedModel } from '#testing/scripted-model.ts';

/** A git project, a home and a scripted model, for one run. */
export interface Stage extends Scratch {
  model: ScriptedModel;
  env: Record<string, string>;
  start(command: string[]): ChildProcessWithoutNullStreams;
  onEnd(cleanup: () => Promise<unknown>): void;
}

export function sourcePath(index: number): string {
  return `src/part${Math.floor(index / 100)}/file${index}.js`;
}

function sourceText(index: number): string {
  const helpers = Array.from(
    { length: 20 },
    (_, line) => `export const helper${line} = (x) => x + ${line};\n`,
  );
  return `export const value = 'old_${index}_';\n${helpers.join('')}`;
}

export async function onStage<Result>(
  fileCount: number,
  use: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const sources = Array.from(
    { length: fileCount },
    (_, index) => [sourcePath(index), sourceText(index)] as const,
  );
  const scratch = makeScratch({ files: Object.fromEntries(sources), git: true });
  const model = await startScriptedModel();
  const env = isolatedEnvironment(scratch);
  const cleanups = [(): Promise<unknown> => model.close()];
  const start: Stage['start'] = ([file = '', ...args]) => {
    const child = spawn(file, args, { cwd: scratch.root, env });
    child.stdin.end();
    cleanups.push(async () => child.kill() && once(child, 'exit'));
    return child;
  };
  try {
    return await use({ ...scratch, model, env, start, onEnd: (cleanup) => void cleanups.push(cleanup) });
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup();
    scratch.remove();
  }
}

/** Waits for a good exit, and gives standard output. */
export async function outputOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  assert.equal(child.exitCode, 0, stderr);
  return stdout;
}
