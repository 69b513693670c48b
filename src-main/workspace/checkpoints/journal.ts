import { appendFileSync, closeSync, existsSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { open, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../../core/errors.ts';
import { readStepFile, writeStepFile, type Step } from './step-file.ts';

const STEPS_CACHED = 5000;

/** The steps of one workspace, whatever the chat or process. Whoever writes holds the workspace's lock. */
export class Journal {
  readonly stepsFolder: string;
  readonly #order: string;
  readonly #pending: string;
  readonly #cache = new Map<string, Step>();

  constructor(
    readonly root: string,
    folder: string,
  ) {
    this.stepsFolder = join(folder, 'steps');
    this.#order = join(folder, 'order');
    this.#pending = join(folder, 'pending');
  }

  /** A position in time, for `since`. */
  get length(): number {
    return statSync(this.#order, { throwIfNoEntry: false })?.size ?? 0;
  }

  get hasPending(): boolean {
    return existsSync(this.#pending);
  }

  async read(id: string): Promise<Step | null> {
    const path = join(this.stepsFolder, id);
    if (!existsSync(path)) return null;
    if (this.#cache.size >= STEPS_CACHED) this.#cache.clear();
    const step = this.#cache.get(id) ?? (await readStepFile(path, this.root));
    if (step) this.#cache.set(id, step);
    return step;
  }

  /** Oldest first. Some may never have been committed, or be collected since. */
  async idsOwnedBy(chat: string): Promise<string[]> {
    const order = await readFile(this.#order, 'utf8').catch(nullIfMissing);
    return idsIn((order ?? '').split('\n').filter((line) => line.endsWith(` ${chat}`)));
  }

  async since(position: number): Promise<Step[]> {
    const tail = Buffer.alloc(Math.max(0, this.length - position));
    if (tail.length === 0) return [];
    const file = openSync(this.#order, 'r');
    try {
      readSync(file, tail, 0, tail.length, position);
    } finally {
      closeSync(file);
    }
    const steps: (Step | null)[] = [];
    for (const id of idsIn(tail.toString().split('\n').filter(Boolean))) steps.push(await this.read(id));
    return steps.filter((step) => step !== null);
  }

  /** Makes `step` the pending one, and returns its size. `meanwhile` runs while it reaches the disk. */
  async prepare(step: Step, meanwhile?: () => Promise<void>): Promise<number> {
    const file = await open(this.#pending, 'w', 0o600);
    try {
      const size = await writeStepFile(file, this.root, step);
      const outcomes = await Promise.allSettled([file.datasync(), meanwhile?.()]);
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      this.enlist(step);
      return size;
    } finally {
      await file.close();
    }
  }

  /** Gives the step its place in time. After a crash, it may get one twice. */
  enlist({ id, owner }: Step): void {
    appendFileSync(this.#order, `\n${id} ${owner?.chat ?? '-'}`, { mode: 0o600 });
  }

  readPending(): Promise<Step | null> {
    return readStepFile(this.#pending, this.root);
  }

  commit(id: string): void {
    renameSync(this.#pending, join(this.stepsFolder, id));
  }

  discardPending(): Promise<void> {
    return rm(this.#pending, { force: true });
  }
}

function idsIn(lines: string[]): string[] {
  return [...new Set(lines.map((line) => line.replace(/ .*/, '')))];
}
