import { perOwner } from '../../core/owner.ts';
import type { Project } from '../../core/project.ts';
import { HeadAndTail } from './output.ts';
import type { RunningCommand } from './running-command.ts';

const FINISHED_JOBS_KEPT = 20;

/** A command that runs on in the background, until it ends, is stopped or its project closes. */
export class Job {
  readonly startedAt = Date.now();
  #unread = new HeadAndTail();

  constructor(
    readonly id: number,
    /** The id of the chat that started it. */
    readonly chat: string,
    readonly running: RunningCommand,
  ) {
    running.listen((text) => this.#unread.add(text));
  }

  /** The output since this was last called. */
  takeUnread(): string {
    const { text } = this.#unread;
    this.#unread = new HeadAndTail();
    return text;
  }
}

class Jobs {
  #jobs: Job[] = [];
  #lastId = 0;
  readonly #listeners = new Set<(job: Job) => void>();

  /** Oldest first. */
  list(): readonly Job[] {
    return this.#jobs;
  }

  add(chat: string, running: RunningCommand): Job {
    const job = new Job(++this.#lastId, chat, running);
    const forgotten = this.#jobs.filter((old) => !old.running.alive).slice(0, -FINISHED_JOBS_KEPT);
    this.#jobs = [...this.#jobs.filter((old) => !forgotten.includes(old)), job];
    const announce = (): void => this.#listeners.forEach((listener) => listener(job));
    running.listen(announce);
    void running.ended.then(announce);
    announce();
    return job;
  }

  /** Tells the listener when a job starts, prints or ends. */
  onChange(listener: (job: Job) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export const jobsOf = perOwner((_project: Project) => new Jobs());
