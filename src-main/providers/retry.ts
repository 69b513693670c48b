import { setTimeout as delay } from 'node:timers/promises';
import type { Activity } from '#shared/views/chat-view.ts';
import { ModelError, type StreamEvent } from './model.ts';

const RETRIES = 5;
const LONGEST_WAIT_MS = 120_000;

/** Tries again after a passing failure: when the provider says to, or else after a pause that doubles. */
export async function withRetries<Result>(
  run: () => Promise<Result>,
  signal: AbortSignal,
  onEvent?: (event: StreamEvent) => void,
  firstDelayMs = 1000,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof ModelError) || error.failure !== 'passing') throw error;
      // The spread keeps sub-agents that failed together from coming back together.
      const backoff = firstDelayMs * 2 ** (attempt - 1) * (1 - Math.random() / 4);
      const delayMs = Math.round(error.retryAfterMs ?? backoff);
      if (delayMs > LONGEST_WAIT_MS)
        throw givenUp(error, `Try again in ${Math.ceil(delayMs / 60_000)} minutes`);
      if (attempt > RETRIES) throw givenUp(error, `That was try ${attempt}. Try again later`);
      onEvent?.({ type: 'retry', reason: error.message, attempt, delayMs });
      await delay(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

function givenUp(error: ModelError, advice: string): ModelError {
  return new ModelError('passing', `${error.message} ${advice}, or choose another model with /model.`);
}

/** The countdown that the user sees. */
export function retryActivity({ reason, delayMs }: Extract<StreamEvent, { type: 'retry' }>): Activity {
  return { label: `${reason} Retrying`, until: Date.now() + delayMs };
}
