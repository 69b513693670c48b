import { join } from 'node:path';
import type { Chat } from '../chats/chat.ts';
import { newId } from '../core/ids.ts';
import { redactKeys } from '../settings/keys.ts';
import { jobsOf } from '../workspace/processes/jobs.ts';
import { RunningCommand } from '../workspace/processes/running-command.ts';
import { commandEnvironment } from './command-environment.ts';

interface ChatCommand {
  line: string;
  timeoutSeconds: number;
  background?: boolean;
  sandboxed?: boolean;
  signal: AbortSignal;
  onOutput: (text: string) => void;
}

export interface CommandReport {
  /** For the model: the output, and how the command ended unless it simply succeeded. */
  text: string;
  summary: string;
  failed: boolean;
  exitCode: number | null;
  savedAt?: string;
}

/** Runs a command that is already permitted. What outlasts the wait becomes a job, if someone could stop it. */
export async function runChatCommand(chat: Chat, options: ChatCommand): Promise<CommandReport> {
  const { line, timeoutSeconds, sandboxed, signal, onOutput } = options;
  const env = await commandEnvironment(chat.engine);
  const sandbox = sandboxed
    ? await (await import('./sandbox/sandbox.ts')).prepareSandbox(chat.project, signal)
    : undefined;
  signal.throwIfAborted();
  const log = {
    path: join(chat.top.outputFolder, `command-${newId()}.log`),
    conceal: (text: string): string => redactKeys(chat.engine, text),
  };
  const running = new RunningCommand(chat.project, { command: line, env, log, ...sandbox });
  const toJob = (): string => `job ${jobsOf(chat.project).add(chat.top.id, running).id}`;
  const report = (summary: string, failed: boolean, note: string): CommandReport => ({
    text: [running.output.text.trimEnd(), note && `[${note}]`].filter(Boolean).join('\n') || '(no output)',
    summary,
    failed,
    exitCode: running.exitCode,
    savedAt: running.output.savedAt,
  });

  if (options.background) {
    const job = toJob();
    return report(`background ${job}`, false, `Started as ${job}. Read or stop it with shell_job.`);
  }
  if (await running.follow({ timeoutMs: timeoutSeconds * 1000, signal, onOutput })) {
    const failed = running.exitCode !== 0;
    const notes = [
      failed && describeEnd(running),
      running.alive && `What it left running is ${toJob()}. Read or stop it with shell_job.`,
    ];
    return report(describeEnd(running), failed, notes.filter(Boolean).join('. '));
  }
  if (chat.engine.interactive) {
    const job = toJob();
    const note = `Still running after ${timeoutSeconds} s, now as ${job}. Wait for it, read it or stop it with shell_job.`;
    return report(`background ${job}`, false, note);
  }
  await running.stop();
  return report(
    'timed out',
    true,
    `Ended after ${timeoutSeconds} s. Give a longer timeout, or use the background.`,
  );
}

export function describeEnd({ exitCode, signal }: RunningCommand): string {
  if (exitCode !== null) return `exit ${exitCode}`;
  return signal ? `killed by ${signal}` : 'stopped';
}

/** A command that the user typed needs no approval, and runs until it ends or they stop it. */
export function runUserCommand(
  chat: Chat,
  line: string,
  signal: AbortSignal,
  onOutput: (text: string) => void,
): Promise<CommandReport> {
  return runChatCommand(chat, { line, timeoutSeconds: Infinity, signal, onOutput });
}
