import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, UserError } from '../../core/errors.ts';
import { tryLock } from '../../core/lock.ts';
import type { Project } from '../../core/project.ts';
import { explainFailure } from '../files.ts';
import { git } from '../git.ts';
import { isInside, resolvePath } from '../paths.ts';
import { collectGarbage } from './collect.ts';
import type { Begun } from './command-log.ts';
import { Journal } from './journal.ts';
import { RecorderThread } from './recorder-thread.ts';
import type { Recorded } from './recorder.ts';
import { ALWAYS_IGNORED, findRepository } from './repository.ts';
import type { Step } from './step-file.ts';
import { settlePending, transact } from './transaction.ts';

const LOCK_POLL_MS = 5;
const LOCK_PATIENCE_MS = 120_000;
/** An unused baseline gives back its thread and watches. The next turn picks it up from its index. */
const IDLE_MS = 15 * 60_000;
const COLLECT_EVERY_MS = 3_600_000;
/** Garbage is also collected each time that this share of the cap has been written. */
const COLLECT_EVERY_SHARE = 1 / 64;

export interface Recording {
  save(): Promise<Recorded>;
  forget(): Promise<void>;
}

/** One workspace's checkpoints, as this process sees them. */
export class CheckpointStore {
  readonly journal: Journal;
  /** What the baseline leaves out, once it is known. */
  leftOut: string[] = [];
  readonly #folder: string;
  #baseline?: { thread: RecorderThread; ready: Promise<RecorderThread> };
  #queue: Promise<unknown> = Promise.resolve();
  #collecting: Promise<void> = Promise.resolve();
  #uncollected = 0;
  #recordings = 0;
  #idle?: NodeJS.Timeout;

  constructor(
    private readonly project: Project,
    private readonly capBytes: () => number,
  ) {
    this.#folder = join(project.stateFolder, 'checkpoints');
    this.journal = new Journal(project.root, this.#folder);
  }

  async close(): Promise<void> {
    await Promise.all([this.#queue, this.#collecting]);
    clearTimeout(this.#idle);
    await this.#baseline?.thread.stop();
  }

  /** Deals with a step that a crash cut short. */
  async recover(): Promise<void> {
    if (this.journal.hasPending) await this.#exclusively(async () => {});
  }

  /** Writes all of `step` or nothing. `committed` runs in the same tick as the commit. */
  async write(step: Step, committed: () => void): Promise<void> {
    this.#account(await this.#exclusively(() => transact(this.journal, step, committed)));
  }

  /** Resolves when the first copy of the project is complete. Rejects with why commands cannot be covered. */
  async baseline(): Promise<RecorderThread> {
    const failure = this.#baseline?.thread.failure;
    // A project that is over a limit stays so. After any other failure, a new thread may do better.
    if (failure instanceof UserError) throw failure;
    this.#idle?.refresh();
    if (this.#baseline && !failure) return this.#baseline.ready;
    const { root, engine } = this.project;
    if (this.project.closed) throw new UserError('the project is closed');
    if (dirname(root) === root || isInside(root, resolvePath(root, engine.env.HOME ?? homedir()))) {
      throw new UserError('this folder holds your whole home folder or disk, which Cass does not copy');
    }
    this.#makeFolder();
    const options = { root, home: realpathSync.native(engine.home), budget: this.capBytes() / 2 };
    const thread = new RecorderThread(options, this.#folder);
    const ready = this.#trackedButIgnored().then(async (tracked) => {
      // The copy must not be taken of files that a recovery is about to change. A failure shows at the next write.
      await this.recover().catch(() => {});
      const { leftOut, interrupted } = await thread.open(tracked);
      this.leftOut = leftOut;
      if (interrupted) await this.#exclusively(() => thread.end(interrupted));
      clearTimeout(this.#idle);
      this.#idle = setTimeout(
        () => void (this.#recordings > 0 ? this.#idle?.refresh() : thread.stop()),
        IDLE_MS,
      ).unref();
      return thread;
    });
    this.#baseline = { thread, ready };
    return ready;
  }

  /** Starts to record what happens to the files. Either method of the result must be called, once. */
  async record(command: Begun, thread: RecorderThread): Promise<Recording> {
    await this.#exclusively(() => thread.begin(command));
    this.#recordings++;
    const finish = <Result>(task: () => Promise<Result>): Promise<Result> =>
      this.#exclusively(task).finally(() => this.#recordings--);
    return {
      forget: () => finish(() => thread.forget(command.id)),
      save: async () => {
        const recorded = await finish(() => thread.end(command.id));
        this.#account(recorded.bytes);
        return recorded;
      },
    };
  }

  async #trackedButIgnored(): Promise<string[]> {
    const { root, engine } = this.project;
    const top = findRepository(root)?.top;
    if (
      !top ||
      ![join(root, '.gitignore'), join(top, '.gitignore'), join(root, 'node_modules')].some(existsSync)
    )
      return [];
    const args = [
      'ls-files',
      '-z',
      '--cached',
      '--ignored',
      '--exclude-standard',
      ...[...ALWAYS_IGNORED].map((name) => `--exclude=${name}`),
    ];
    const listed = await git(root, args, { env: engine.env }).catch(() => '');
    return listed.split('\0').filter(Boolean);
  }

  /** One at a time across all chats and processes, so that the journal's order is the order on disk. */
  #exclusively<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(async () => {
      const lock = await this.#lock();
      try {
        if (this.journal.hasPending) await settlePending(this.journal).catch(cannotRecover);
        return await task();
      } finally {
        lock.release();
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #lock(): Promise<{ release(): void }> {
    for (const started = Date.now(); ; await delay(LOCK_POLL_MS)) {
      let lock;
      try {
        this.#makeFolder();
        lock = tryLock(join(this.#folder, 'lock'));
      } catch (error) {
        throw explainFailure(error, 'save a checkpoint in', this.#folder);
      }
      if ('release' in lock) return lock;
      if (Date.now() - started > LOCK_PATIENCE_MS) {
        throw new UserError(
          `Another Cass (process ${lock.holder}) is stuck writing here. End it, then try again.`,
        );
      }
    }
  }

  #makeFolder(): void {
    mkdirSync(this.journal.stepsFolder, { recursive: true, mode: 0o700 });
  }

  #account(bytes: number): void {
    if (bytes === 0) return;
    this.#uncollected += bytes;
    const projects = dirname(this.project.stateFolder);
    const stamp = join(this.project.engine.home, 'checkpoints-collected');
    const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const cap = this.capBytes();
    if (this.#uncollected < cap * COLLECT_EVERY_SHARE && Date.now() - last < COLLECT_EVERY_MS) return;
    this.#uncollected = 0;
    this.#collecting = this.#collecting
      .then(() => {
        writeFileSync(stamp, '');
        return collectGarbage(projects, cap);
      })
      // The next step tries again.
      .catch(() => {});
  }
}

function cannotRecover(error: unknown): never {
  throw new UserError(
    `Cass must first take back a write that was cut short, and cannot: ${messageOf(error)}`,
  );
}
