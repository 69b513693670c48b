import type { Project } from '../../core/project.ts';
import { RunningCommand, type CommandOptions } from './running-command.ts';

interface CommandOutcome {
  /** Standard output and error in order, cut to head and tail when long. */
  output: string;
  /** Null when the command was ended from outside. */
  exitCode: number | null;
  timedOut: boolean;
}

interface RunOptions extends CommandOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onOutput?: (text: string) => void;
}

/** Runs a command to its end, and leaves nothing of it running. Rejects when `signal` aborts. */
export async function runCommand(project: Project, options: RunOptions): Promise<CommandOutcome> {
  options.signal.throwIfAborted();
  const running = new RunningCommand(project, options);
  const exited = await running.follow(options).finally(() => running.stop());
  return { output: running.output.text, exitCode: running.exitCode, timedOut: !exited };
}

export { quoteArgument } from './invocation.ts';
