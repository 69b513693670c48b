import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Owner } from '../core/owner.ts';
import type { FitRequest, FitResult } from './fit.worker.ts';
import workerPath from './fit.worker.ts?worker-path';

const TIME_LIMIT_MS = 60_000;
/** The decoder is slow to start and takes much memory, so it stays only while images keep coming. */
const IDLE_MS = 3000;

/** Scales images in a worker, one at a time. */
export class Fitter {
  readonly #closing = new AbortController();
  #queue: Promise<unknown> = Promise.resolve();
  #worker?: Worker;
  #idle?: NodeJS.Timeout;

  constructor(owner: Owner) {
    owner.onClose(() => {
      this.#closing.abort();
      return this.#stop();
    });
  }

  fit(request: FitRequest): Promise<FitResult> {
    const fitting = this.#queue.then(() => this.#ask(request));
    this.#queue = fitting.catch(() => {});
    return fitting;
  }

  async #ask(request: FitRequest): Promise<FitResult> {
    this.#closing.signal.throwIfAborted();
    clearTimeout(this.#idle);
    const worker = (this.#worker ??= new Worker(workerPath));
    const overdue = AbortSignal.timeout(TIME_LIMIT_MS);
    let isSound = false;
    try {
      worker.postMessage(request);
      const signal = AbortSignal.any([overdue, this.#closing.signal]);
      const [result] = (await once(worker, 'message', { signal })) as [FitResult];
      isSound = !('problem' in result);
      return result;
    } catch (error) {
      if (!overdue.aborted) throw error;
      return { problem: 'took too long to scale. Make it smaller.' };
    } finally {
      if (isSound) this.#idle = setTimeout(() => void this.#stop(), IDLE_MS);
      else await this.#stop();
    }
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#idle);
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
