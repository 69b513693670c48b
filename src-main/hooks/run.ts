import { existsSync } from 'node:fs';
import type { Chat } from '../chats/chat.ts';
import { clip } from '../core/clip.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { commandEnvironment } from '../permissions/command-environment.ts';
import { isTrusted, withdrawTrustRequest } from '../settings/trust.ts';
import { globMatcher } from '../workspace/globs.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import { quoteArgument, runCommand } from '../workspace/processes/shell.ts';
import { HOOKS_TRUST_ID, readHooks, trustItemFor, type Hook } from './config.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;
const OUTPUT_LIMIT = 3000;
const REPORT_LIMIT = 8000;

/** Asks for trust in a project's hooks as it opens, rather than at the first edit. */
export function checkHooks(project: Project): void {
  try {
    trustedHooks(project);
  } catch (error) {
    // A broken file is reported by `/hooks`, and with each edit.
    if (!(error instanceof UserError)) throw error;
  }
}

/**
 * Runs the matching hooks, once for each file (by real path), and gives their failures for the model. Never
 * rejects: the files are written already, so a stop only skips the hooks that are left.
 */
export async function runHooks(
  chat: Chat,
  files: { path: string; tool: string }[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const { project } = chat;
  const failures: string[] = [];
  try {
    const hooks = trustedHooks(project);
    const done = new Set<string>();
    for (const { path, tool } of hooks.length > 0 ? files : []) {
      if (!isInside(project.root, path) || !existsSync(path)) continue;
      const file = displayPath(project.root, path);
      for (const hook of hooks.filter(({ after }) => (after === 'write_file') === (tool === 'write_file'))) {
        const key = `${hook.command}\0${file}`;
        if (done.has(key) || (hook.glob && !(await globMatcher(hook.glob))(file))) continue;
        done.add(key);
        const failure = await runHook(project, hook, file, signal);
        if (failure) failures.push(`The hook "${hook.name ?? hook.command}" failed on ${file}: ${failure}`);
      }
    }
  } catch (error) {
    failures.push(
      `The project's hooks did not finish. ${signal.aborted ? 'They were stopped.' : messageOf(error)}`,
    );
  }
  return failures.length > 0 ? clip(failures.join('\n\n'), REPORT_LIMIT) : undefined;
}

function trustedHooks(project: Project): Hook[] {
  const hooks = readHooks(project)?.hooks ?? [];
  if (hooks.length > 0) return isTrusted(project, trustItemFor(hooks)) ? hooks : [];
  withdrawTrustRequest(project, HOOKS_TRUST_ID);
  return [];
}

async function runHook(
  project: Project,
  hook: Hook,
  file: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const command = withPath(hook.command, file);
  if (command === undefined)
    return 'it was not run, since {path} is inside a longer quoted string, where this name cannot be made safe.';
  const seconds = hook.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const env = await commandEnvironment(project.engine);
  const { output, exitCode, timedOut } = await runCommand(project, {
    command,
    env,
    timeoutMs: seconds * 1000,
    signal,
  });
  if (exitCode === 0 && !timedOut) return undefined;
  const ending = timedOut
    ? `timed out after ${seconds} s`
    : exitCode === null
      ? 'killed'
      : `exit ${exitCode}`;
  return `${ending}\n${clip(output, OUTPUT_LIMIT)}`.trimEnd();
}

/**
 * Puts the file in as one literal word. Undefined when an unusual name would go inside a longer string, as in
 * `sh -c 'format {path}'`, which may be read as code a second time.
 */
function withPath(command: string, file: string): string | undefined {
  // A name such as `-rf` or `@args` must not read as an option.
  const path = /^[\p{L}\d_.]/u.test(file) ? file : `./${file}`;
  if (/^[\p{L}\d_./@+-]+$/u.test(path)) return command.replaceAll('{path}', path);

  let safe = true;
  const line = command.replaceAll(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|`[^`]*`|\{path\}/g, (token) => {
    if (/^(["']?)\{path\}\1$/.test(token)) return quoteArgument(path);
    safe &&= !token.includes('{path}');
    return token;
  });
  return safe ? line : undefined;
}
