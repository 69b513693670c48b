import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { runSchema } from '#shared/contract/tasks.ts';
import { chatOptionsSchema } from '#shared/records/index.ts';
import { namesIn } from '../context/prose-files.ts';
import type { Engine } from '../core/engine.ts';
import { tryLock, type LockAttempt } from '../core/lock.ts';
import { perOwner } from '../core/owner.ts';
import { writeJsonFile } from '../settings/json-file.ts';
import { version } from '../settings/schemas.ts';
import { StoredFile } from '../settings/stored-file.ts';
import { nextTime } from './schedule.ts';

const taskSchema = z.object({
  version: version(),
  id: z.string(),
  project: z.string(),
  createdAt: z.number(),
  kind: z.enum(['shell', 'prompt']),
  text: z.string(),
  schedule: z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['every', 'in']), ms: z.number().positive() }),
    z.object({ kind: z.literal('cron'), pattern: z.string().refine(isCron, 'it is not a cron expression') }),
  ]),
  /** Those of the chat that made it: a task never has more rights. */
  options: chatOptionsSchema,
  /** The command was allowed only because the sandbox confines it. */
  sandboxed: z.boolean(),
  paused: z.boolean(),
  nextAt: z.number().nullable(),
  chat: z.string().optional(),
  runs: z.array(runSchema),
});
export type Task = z.infer<typeof taskSchema>;

function isCron(pattern: string): boolean {
  try {
    nextTime({ kind: 'cron', pattern }, 0);
    return true;
  } catch {
    return false;
  }
}

/** One file a task, shared by every Cass process. */
class TaskStore {
  readonly folder: string;
  #files = new Map<string, StoredFile<Task | null>>();

  constructor(private readonly engine: Engine) {
    this.folder = join(engine.home, 'tasks');
  }

  /** Oldest first. */
  get all(): Task[] {
    return this.#scan()
      .flatMap((file) => (!file.problem && file.value) || [])
      .sort((a, b) => a.createdAt - b.createdAt);
  }

  /** What is wrong with the files that `all` leaves out. */
  get problems(): string[] {
    return this.#scan().flatMap(({ problem }) => problem?.message ?? []);
  }

  add(task: Task): void {
    writeJsonFile(this.#fileOf(task.id).path, task, 0o600);
    this.engine.invalidate('tasks.list');
  }

  /** Lets `change` edit the task while no other process can. Gives nothing if the task is gone. */
  change<Result>(id: string, change: (task: Task) => Result): Promise<Result | undefined> {
    return this.#exclusively(id, (file) => {
      let result: Result | undefined;
      file.update((task) => void (result = task ? change(task) : undefined));
      return result;
    });
  }

  remove(id: string): Promise<void> {
    return this.#exclusively(id, ({ path }) => rmSync(path, { force: true }));
  }

  /** Held for as long as a run lasts, so that runs never overlap. */
  lockRun(id: string): LockAttempt {
    return tryLock(join(this.folder, `${id}.running`));
  }

  async #exclusively<Result>(id: string, work: (file: StoredFile<Task | null>) => Result): Promise<Result> {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (;;) {
      const lock = tryLock(join(this.folder, `${id}.lock`));
      if ('holder' in lock) {
        await delay(5);
        continue;
      }
      try {
        return work(this.#fileOf(id));
      } finally {
        lock.release();
        this.engine.invalidate('tasks.list');
      }
    }
  }

  #scan(): StoredFile<Task | null>[] {
    const ids = namesIn(this.folder).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    this.#files = new Map(ids.map((id) => [id, this.#fileOf(id)]));
    return [...this.#files.values()];
  }

  #fileOf(id: string): StoredFile<Task | null> {
    // The file's name decides, so that a copy is a task of its own.
    const schema = (): z.ZodType<Task> => taskSchema.transform((task) => ({ ...task, id }));
    return this.#files.get(id) ?? new StoredFile(join(this.folder, `${id}.json`), schema, null, 0o600);
  }
}

export const taskStoreOf = perOwner((engine: Engine) => new TaskStore(engine));
