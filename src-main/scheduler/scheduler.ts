import { existsSync, mkdirSync, watch } from 'node:fs';
import type { TaskInfo, TaskRun } from '#shared/contract/tasks.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { viewersOf } from '../chats/viewers.ts';
import { clip } from '../core/clip.ts';
import type { Engine } from '../core/engine.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { redactKeys } from '../settings/keys.ts';
import { chatFor, perform, type Ending } from './perform.ts';
import { describeSchedule, nextTime } from './schedule.ts';
import { taskStoreOf, type Task } from './task-store.ts';

const RUNS_KEPT = 20;
const OUTPUT_KEPT = 8000;
/** Timers stand still while the machine sleeps, so the clock is read again this often. */
const RECHECK_MS = 30_000;

const isOpen = ({ status }: TaskRun): boolean => status === 'running' || status === 'blocked';

function closeOpenRuns({ runs }: Task): void {
  for (const run of runs.filter(isOpen))
    Object.assign(run, { status: 'stopped', output: 'Cass ended during this run.' });
}

/** Runs the tasks of every project while Cass is open. */
class Scheduler {
  readonly #store;
  readonly #running = new Map<string, { run: TaskRun; chat: Chat }>();
  readonly #pending = new Set<Promise<unknown>>();
  #timer?: NodeJS.Timeout;
  #started = false;

  constructor(private readonly engine: Engine) {
    this.#store = taskStoreOf(engine);
  }

  start(): void {
    if (this.#started) return;
    this.#started = true;
    mkdirSync(this.#store.folder, { recursive: true, mode: 0o700 });
    // Tasks also come from other processes, such as `cass run /schedule …`.
    const watcher = watch(this.#store.folder, (_event, name) => {
      if (name?.endsWith('.json')) this.engine.invalidate('tasks.list');
    }).on('error', () => {});
    const stopListening = this.engine.listen((event) => {
      if (event.type === 'stale' && event.request === 'tasks.list' && !event.scope) this.#plan();
    });
    this.engine.onClose(async () => {
      watcher.close();
      stopListening();
      clearTimeout(this.#timer);
      await Promise.all([...[...this.#running.keys()].map((id) => this.stop(id)), ...this.#pending]);
    });
    this.#track(this.tidy());
    this.#plan();
  }

  /** Closes the runs that a crash left open. */
  async tidy(): Promise<void> {
    const open = this.#store.all.filter(({ runs }) => runs.some(isOpen));
    await Promise.all(open.map(({ id }) => this.#closeAbandonedRuns(id)));
  }

  list({ origin }: Project): TaskInfo[] {
    return this.#store.all
      .filter(({ project }) => project === origin.root)
      .map(({ id, kind, text, schedule, paused, nextAt, chat, runs }) => {
        const live = this.#running.get(id);
        const shown = runs.map((run) => (run.id === live?.run.id ? live.run : run));
        const home = live?.chat.log.saved ? live.chat.id : chat;
        return { id, kind, text, when: describeSchedule(schedule), paused, nextAt, chat: home, runs: shown };
      });
  }

  async pause(id: string, paused: boolean): Promise<void> {
    await this.#store.change(id, (task) => {
      task.paused = paused;
      if (!paused && task.schedule.kind !== 'in') task.nextAt = nextTime(task.schedule, Date.now());
    });
  }

  runNow(id: string): void {
    const task = this.#store.all.find((candidate) => candidate.id === id);
    if (!task) throw new UserError(`There is no task ${id}. /tasks lists them.`);
    this.#track(this.#run(task));
  }

  async stop(id: string): Promise<void> {
    const live = this.#running.get(id);
    if (live) return live.chat.cancel();
    const holder = await this.#closeAbandonedRuns(id);
    if (holder && holder !== process.pid)
      throw new UserError(`Another Cass (process ${holder}) is running this task. Stop it there.`);
  }

  async remove(id: string): Promise<void> {
    await this.#store.remove(id);
    await this.#running.get(id)?.chat.cancel();
  }

  #plan(soonest = 0): void {
    clearTimeout(this.#timer);
    const times = this.#store.all.flatMap(({ paused, nextAt }) => (paused ? [] : (nextAt ?? [])));
    if (times.length === 0 || this.engine.closed) return;
    const wait = Math.max(soonest, Math.min(RECHECK_MS, Math.min(...times) - Date.now()));
    this.#timer = setTimeout(() => this.#track(this.#runDue()), wait);
  }

  async #runDue(): Promise<void> {
    const isDue = ({ paused, nextAt }: Task): boolean => !paused && nextAt !== null && nextAt <= Date.now();
    let soonest = 0;
    for (const { id } of this.#store.all.filter(isDue)) {
      // Whichever process moves the time on has won this run.
      const claim = this.#store.change(id, (task) => {
        if (!isDue(task)) return undefined;
        task.nextAt = task.schedule.kind === 'in' ? null : nextTime(task.schedule, Date.now());
        return task;
      });
      // A claim that cannot be saved, as on a full disk, is tried again later and not in a tight loop.
      const won = await claim.catch(() => void (soonest = RECHECK_MS));
      if (won && !this.engine.closed) this.#track(this.#run(won));
    }
    this.#plan(soonest);
  }

  async #run(task: Task): Promise<void> {
    if (!existsSync(task.project)) {
      await this.pause(task.id, true);
      return this.#notify('A task was paused', `Its folder ${task.project} is gone: ${oneLine(task.text)}`);
    }
    const run: TaskRun = { id: newId(), at: Date.now(), status: 'running', output: '' };
    const lock = this.#store.lockRun(task.id);
    if ('holder' in lock)
      return this.#save(task, { ...run, status: 'skipped', output: 'The run before it had not ended.' });

    let chat: Chat | undefined;
    let ending: Ending;
    try {
      chat = chatFor(this.engine, task);
      this.#running.set(task.id, { run, chat });
      const performing = perform(chat, task, (patch) => {
        Object.assign(run, patch);
        this.engine.invalidate('tasks.list', task.project);
      });
      [ending] = await Promise.all([performing, this.#save(task, run).catch(() => {})]);
    } catch (error) {
      ending = { status: 'failed', output: messageOf(error) };
    }
    this.#running.delete(task.id);
    await this.#save(task, { ...run, ...ending, endedAt: Date.now() }, chat).finally(() => lock.release());

    if (ending.status === 'failed' && (task.kind === 'shell' || !chat) && task.runs[0]?.status !== 'failed') {
      this.#notify('A task failed', oneLine(task.text), task.project);
    }
    if (chat?.log.saved) void viewersOf(this.engine).release(chat);
    else await chat?.close();
  }

  async #save({ id }: Task, run: TaskRun, chat?: Chat): Promise<void> {
    const kept = { ...run, output: clip(redactKeys(this.engine, run.output), OUTPUT_KEPT) };
    await this.#store.change(id, (task) => {
      // Only the holder of the lock saves an open run.
      if (isOpen(kept)) closeOpenRuns(task);
      const runs = [kept, ...task.runs.filter((other) => other.id !== run.id)].sort((a, b) => b.at - a.at);
      task.runs = runs.filter((other, index) => index < RUNS_KEPT || other === kept || isOpen(other));
      if (chat?.log.saved) task.chat = chat.id;
    });
  }

  /** Runs that no living process holds were cut short by a crash. Gives the process, if one does. */
  async #closeAbandonedRuns(id: string): Promise<number | void> {
    const lock = this.#store.lockRun(id);
    if ('holder' in lock) return lock.holder;
    await this.#store.change(id, closeOpenRuns).finally(() => lock.release());
  }

  #notify(title: string, body: string, project = ''): void {
    this.engine.emit({ type: 'notify', title, body, project });
  }

  #track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: unknown) => this.#notify('A task could not be saved', messageOf(error)))
      .finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
  }
}

export const schedulerOf = perOwner((engine: Engine) => new Scheduler(engine));
