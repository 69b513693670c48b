import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { invocationOf, UNATTENDED_ENVIRONMENT } from './invocation.ts';
import { CommandOutput, HeadAndTail, type OutputLog } from './output.ts';
import { endTree, spawnOwned } from './spawn.ts';

/** How long after the shell's exit its pipes may stay open before a leftover child is assumed to hold them. */
const DRAIN_MS = 250;
const OUTPUT_INTERVAL_MS = 50;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface CommandOptions {
  command: string;
  env: NodeJS.ProcessEnv;
  /** Where to save output that is too long to keep in memory. */
  log?: OutputLog;
  /** A program and its arguments that run the shell, such as a sandbox. */
  launcher?: string[];
  /** Runs once all of the command has ended. */
  tidy?: () => Promise<void>;
}

interface FollowOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onOutput?: (text: string) => void;
}

/** A shell command in the project's folder, and all that it starts. */
export class RunningCommand {
  readonly command: string;
  readonly output: CommandOutput;
  /** Resolves when the shell and every child that it left behind are gone. */
  readonly ended: Promise<void>;
  /** True until `ended` resolves. */
  alive = true;
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  readonly #listeners = new Set<(text: string) => void>();
  #unsent = new HeadAndTail();
  #sendTimer?: NodeJS.Timeout;
  #stopped = false;

  constructor(project: Project, { command, env, log, launcher, tidy }: CommandOptions) {
    if (project.closed) throw new UserError('The project has been closed, so the command was not run.');
    project.assertPresent();
    const [file = '', ...args] = invocationOf(command, env, launcher);
    this.command = command;
    this.output = new CommandOutput(log);
    const child = spawnOwned(project, file, args, {
      cwd: project.root,
      env: { ...env, ...UNATTENDED_ENVIRONMENT, PWD: project.root },
      // Children inherit the spare pipe, which so gives away one that runs on with its output sent elsewhere.
      stdio: ['ignore', 'pipe', 'pipe', process.platform === 'win32' ? 'ignore' : 'pipe'],
    });
    this.#child = child;
    for (const stream of child.stdio) if (stream) this.#read(stream as Readable);
    // The watchdog knows of the command by now, so it may start.
    (child.stdio[3] as Writable | null)?.on('error', () => {}).write('\n');
    child.on('error', (error) => void this.#receive(`Could not start ${file}: ${error.message}\n`));

    this.ended = new Promise((resolve) => child.once('close', resolve)).then(async () => {
      await tidy?.().catch((error: unknown) => this.#receive(`${messageOf(error)}\n`));
      await this.output.close();
      this.#send();
      this.alive = false;
      this.#listeners.clear();
    });
    this.#exited = new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      child.once('exit', () => (timer = setTimeout(resolve, DRAIN_MS)));
      child.once('close', () => {
        clearTimeout(timer);
        resolve(this.ended);
      });
    });
  }

  /** Null while the shell runs, and when it was ended from outside. */
  get exitCode(): number | null {
    return this.#stopped ? null : this.#child.exitCode;
  }

  /** The signal that ended the shell, unless Cass sent it. */
  get signal(): string | null {
    return this.#stopped ? null : this.#child.signalCode;
  }

  /** Gives the listener new output a few times a second, cut to head and tail in a flood. */
  listen(listener: (text: string) => void): () => void {
    this.#listeners.add(listener);
    return () => {
      this.#send();
      this.#listeners.delete(listener);
    };
  }

  /** Waits for the shell to exit, and says whether it did in time. An abort stops the command, then rejects. */
  async follow({ timeoutMs, signal, onOutput = () => {} }: FollowOptions): Promise<boolean> {
    const unlisten = this.listen(onOutput);
    const exited = await within(this.#exited, timeoutMs, signal);
    if (signal.aborted) await this.stop();
    unlisten();
    signal.throwIfAborted();
    return exited;
  }

  async stop(): Promise<void> {
    this.#stopped ||= this.#child.exitCode === null && this.#child.signalCode === null;
    await endTree(this.#child);
    // A process that Cass may not signal, as under sudo, must not hang the chat.
    await within(this.ended, 1000);
  }

  #read(stream: Readable): void {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const written = this.#receive(text);
      if (!written) return;
      stream.pause();
      void written.then(() => stream.resume());
    });
  }

  #receive(text: string): Promise<void> | undefined {
    this.#unsent.add(text);
    this.#sendTimer ??= setTimeout(() => this.#send(), OUTPUT_INTERVAL_MS);
    return this.output.add(text);
  }

  #send(): void {
    const text = stripVTControlCharacters(this.#unsent.raw);
    clearTimeout(this.#sendTimer);
    this.#sendTimer = undefined;
    this.#unsent = new HeadAndTail();
    if (text) for (const listener of this.#listeners) listener(text);
  }
}

/** Whether `event` came before the time ran out or `signal` aborted. */
export function within(event: Promise<void>, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (happened: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(happened);
    };
    const giveUp = (): void => settle(false);
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : Math.min(timeoutMs, MAX_TIMER_MS));
    signal?.addEventListener('abort', giveUp);
    void event.then(() => settle(true));
  });
}
