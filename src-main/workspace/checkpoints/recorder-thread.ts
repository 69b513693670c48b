import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../core/errors.ts';
import { tryLock } from '../../core/lock.ts';
import type { BaselineOptions } from './baseline.ts';
import type { Begun } from './command-log.ts';
import type { Opened, Recorded } from './recorder.ts';
import workerPath from './recorder.worker.ts?worker-path';

export interface RecorderSetup {
  options: BaselineOptions;
  journalFolder: string;
}
export type RecorderCall =
  | { method: 'open'; tracked: string[] }
  | { method: 'begin'; command: Begun }
  | { method: 'end' | 'forget'; id: string };
export type RecorderReply = { value: unknown } | { failure: string; isLimit: boolean };

/** A `Recorder` in a thread of its own. It takes one call at a time, and is of no more use once one fails. */
export class RecorderThread {
  failure?: Error;
  readonly #worker: Worker;
  readonly #release: () => void;
  #waiting?: { resolve(value: unknown): void; reject(error: Error): void };
  #stopping?: Promise<void>;

  constructor(options: Omit<BaselineOptions, 'folder'>, journalFolder: string) {
    const { folder, release } = claimBaseline(journalFolder);
    this.#release = release;
    this.#worker = new Worker(workerPath, {
      workerData: { options: { ...options, folder }, journalFolder } satisfies RecorderSetup,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    this.#worker.on('error', (error) => void this.stop(error));
    this.#worker.on('message', (reply: RecorderReply) => {
      if ('failure' in reply) return void this.stop(new (reply.isLimit ? UserError : Error)(reply.failure));
      this.#worker.unref();
      this.#waiting?.resolve(reply.value);
    });
  }

  open(tracked: string[]): Promise<Opened> {
    return this.#call({ method: 'open', tracked });
  }

  begin(command: Begun): Promise<void> {
    return this.#call({ method: 'begin', command });
  }

  end(id: string): Promise<Recorded> {
    return this.#call({ method: 'end', id });
  }

  forget(id: string): Promise<void> {
    return this.#call({ method: 'forget', id });
  }

  stop(reason = new Error('Cass is closing')): Promise<void> {
    this.failure ??= reason;
    return (this.#stopping ??= this.#worker.terminate().then(() => {
      this.#release();
      this.#waiting?.reject(reason);
    }));
  }

  #call<Value>(call: RecorderCall): Promise<Value> {
    if (this.failure) return Promise.reject(this.failure);
    this.#worker.ref();
    this.#worker.postMessage(call);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }
}

/** Each process needs a baseline to itself. The first free one usually holds the last run's copy. */
function claimBaseline(parent: string): { folder: string; release: () => void } {
  for (let slot = 0; ; slot++) {
    const folder = join(parent, `baseline-${slot}`);
    const lock = tryLock(`${folder}.lock`);
    if ('holder' in lock) continue;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return { folder, release: () => lock.release() };
  }
}
