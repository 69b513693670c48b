import { setImmediate as yieldToOthers } from 'node:timers/promises';

const SLICE_MS = 8;

/** For a long loop of blocking work: await the result in each round, and other work runs now and then. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await yieldToOthers();
    since = performance.now();
  };
}
