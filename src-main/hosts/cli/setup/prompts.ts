import { cancel, isCancel, spinner } from '@clack/prompts';
import type { Engine } from '../../../core/engine.ts';
import { messageOf, UserError } from '../../../core/errors.ts';
import { redactKeys } from '../../../settings/keys.ts';

export class Cancelled extends Error {}

/** Turns Ctrl+C or Escape at any prompt into one way out. */
export async function ask<Value>(prompt: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await prompt;
  if (!isCancel(answer)) return answer as Exclude<Value, symbol>;
  cancel('Nothing was changed.');
  throw new Cancelled();
}

/** Shows a spinner during `task`. If the task fails, this shows why and gives undefined. */
export async function attempt<Value>(
  engine: Engine,
  label: string,
  task: () => Promise<Value>,
  describe: (value: Value) => string,
): Promise<Value | undefined> {
  const progress = spinner();
  progress.start(label);
  try {
    const value = await task();
    progress.stop(describe(value));
    return value;
  } catch (error) {
    progress.error(redactKeys(engine, messageOf(error)));
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
