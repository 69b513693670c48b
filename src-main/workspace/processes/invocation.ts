import { existsSync } from 'node:fs';
import { UserError } from '../../core/errors.ts';
import { findProgram } from './environment.ts';

/** Below what the system takes as one argument: 128 KiB on Linux, and 32,767 characters in all on Windows. */
const MAX_COMMAND_BYTES = process.platform === 'win32' ? 11_000 : 120_000;

/** Holds the command back until a line comes on descriptor 3, and never runs it if Cass dies first. */
const GATE = 'read -r _ <&3 || exit;';

/** Nobody can press a key, so nothing may wait for one. */
export const UNATTENDED_ENVIRONMENT = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  PYTHONUNBUFFERED: '1',
  TERM: 'dumb',
};

/** Throws a `UserError` for a command that no shell can be given. */
export function checkCommand(command: string): void {
  if (command.includes('\0')) throw new UserError('The command holds a NUL character. Remove it.');
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw new UserError(
      `The command is over ${MAX_COMMAND_BYTES} bytes long. Put it in a script and run that.`,
    );
}

/** The program and arguments that run `command` through `launcher`, with standard error joined to standard output. */
export function invocationOf(command: string, env: NodeJS.ProcessEnv, launcher: string[] = []): string[] {
  checkCommand(command);
  if (process.platform === 'win32') return powerShell(command, env);

  const bash = findProgram('bash', env) ?? (existsSync('/bin/bash') ? '/bin/bash' : undefined);
  const shell = [...launcher, bash ?? '/bin/sh', '-c', command, bash ? 'bash' : 'sh'];
  // Node's pipes are sockets, which Linux cannot open as /dev/stdout or /dev/stderr. `cat` gives a real pipe.
  // It stays outside a sandbox, whose end would kill it with output still unsent.
  if (bash && process.platform === 'linux')
    return [bash, '-p', '-c', `${GATE} exec "$0" "$@" > >(command -p cat) 2>&1`, ...shell];
  return ['/bin/sh', '-c', `${GATE} exec "$0" "$@" 2>&1`, ...shell];
}

function powerShell(command: string, env: NodeJS.ProcessEnv): string[] {
  // `exit` would drop a table that is not yet printed.
  const body = `${command}\nif (-not $?) { $host.SetShouldExit($(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 })) }`;
  const script = [
    "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); $ProgressPreference = 'SilentlyContinue'",
    // A syntax error in the encoded script itself would be reported by its exit code alone.
    `Invoke-Expression ${quoteArgument(body)}`,
  ].join('\n');
  const program = findProgram('pwsh.exe', env) ?? findProgram('powershell.exe', env) ?? 'powershell.exe';
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  return [program, '-NoProfile', '-NonInteractive', '-OutputFormat', 'Text', '-EncodedCommand', encoded];
}

/** Makes `text` one literal word for the shell that runs commands. */
export function quoteArgument(text: string): string {
  if (process.platform === 'win32') return `'${text.replaceAll(/['‘’‚‛]/g, '$&$&')}'`;
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
