/** Settles as `promise` does, unless a signal aborts first. */
export function until<Value>(promise: Promise<Value>, ...signals: AbortSignal[]): Promise<Value> {
  return new Promise((resolve, reject) => {
    const check = (): void => {
      const aborted = signals.find((signal) => signal.aborted);
      if (aborted) finish(() => reject(aborted.reason as Error));
    };
    const finish = (settle: () => void): void => {
      for (const signal of signals) signal.removeEventListener('abort', check);
      settle();
    };
    for (const signal of signals) signal.addEventListener('abort', check);
    promise.then(
      (value) => finish(() => resolve(value)),
      (error: Error) => finish(() => reject(error)),
    );
    check();
  });
}

export const TOO_SLOW = new Error(
  'The language server did not answer in time. It may still be loading the project.',
);

/** Gives `task` a signal that aborts with `signal`, or with `TOO_SLOW` after `ms`. */
export async function withDeadline<Value>(
  ms: number,
  signal: AbortSignal | undefined,
  task: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(TOO_SLOW), ms);
  try {
    return await task(signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}
