import { pacer } from '../../core/pace.ts';
import { parseScript, type Script } from './script.ts';
import { isAssignment, programName, withoutQuoting, type Word } from './words.ts';

const MAX_NESTING = 4;
const MAX_INNER_LINES = 8;
/** How much of a wrapped command is judged. */
const MAX_WRAPPED_WORDS = 64;

const names = (list: string): Set<string> => new Set(list.split(' '));
const SHELLS = names('sh bash zsh dash ksh fish csh tcsh pwsh powershell cmd');
/** These take a command line as one argument. */
const EVALUATORS = new Set([
  ...SHELLS,
  ...names('eval trap watch su script flock env alias parallel npx iex invoke-expression'),
]);
/** These run their arguments as a command. */
const WRAPPERS = new Set([
  ...EVALUATORS,
  ...names('sudo doas command builtin exec coproc time timeout nice ionice nohup setsid stdbuf xargs'),
  ...names('busybox chroot strace caffeinate xvfb-run taskset unshare'),
  ...names('. return start start-process wsl'),
]);
/** Package managers do too, but a rule such as `uv run pytest` says which command it means. */
const LAUNCHERS = names('npx bunx pnpx uvx npm pnpm yarn bun uv poetry pipenv bundle');
/** Built-ins that can change what a later command in the line means. */
const STATEFUL = names('read let hash set shopt enable source export declare typeset pushd popd');
/** With these arguments, `printf` and `test` name a variable, and its subscript is code. */
const NAMES_VARIABLE = /^-[vR]|%[^a-zA-Z%]*[hjlLtz]*n/;
/** Settings that change how a program reports, and not what it runs. */
const HARMLESS_VARIABLE =
  /^(?:(?:CI|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|PYTHONUNBUFFERED)=\w*|NODE_ENV=(?:test|development))$/;
const FIND_ACTION = /^-(exec|ok|delete|fprint|fls)/;

/** Whether the arguments decide what runs, so that allowing the program's name must not allow them. */
export function runsItsArguments([program, ...args]: string[]): boolean {
  const name = programName(program);
  if (name === 'find') return args.some((arg) => FIND_ACTION.test(arg));
  if (name === 'printf' || name === 'test') return args.some((arg) => NAMES_VARIABLE.test(arg));
  return (WRAPPERS.has(name) && !LAUNCHERS.has(name)) || STATEFUL.has(name);
}

/** Drops wrappers that change nothing about what runs: `timeout 60 npm test` is `npm test`. */
export function withoutHarmlessWrappers(words: Word[]): Word[] {
  for (let at = 0; ;) {
    const [first = '', second = ''] = words.slice(at, at + 2).map(({ text }) => text);
    const length =
      first === 'timeout' && /^[\d.]+[smh]?$/.test(second) ? 2 : Number(['time', 'nice'].includes(first));
    if (length === 0 || !/^[^-=][^=]*$/.test(words[at + length]?.text ?? '')) return words.slice(at);
    at += length;
  }
}

/** `CI=1 npm test` is `npm test`. */
export function withoutHarmlessVariables(command: string[]): string[] {
  const start = command.findIndex((word) => !HARMLESS_VARIABLE.test(word));
  return command.slice(Math.max(0, start));
}

export interface PossibleCommands {
  /** Each starts at a word that may be a program. Not all of them will really run. */
  commands: Word[][];
  /** False when something that is not listed may run. */
  complete: boolean;
}

/** What a line may run, seen through variable prefixes, wrappers and nested shells. */
export async function possibleCommands(line: string, script: Script, depth = 0): Promise<PossibleCommands> {
  let commands = script.commands
    .map((words) => withoutHarmlessWrappers(withoutAssignments(words)))
    .flatMap((words) => (wraps(words) ? suffixesOf(words) : [words]));
  const innerLines = new Set(commands.flatMap(evaluatedLines));
  const tooDeep = innerLines.size > 0 && (depth >= MAX_NESTING || innerLines.size > MAX_INNER_LINES);
  let complete = script.understood && !tooDeep && !commands.some(readsScriptFromInput);
  if (!complete) return { commands: commands.concat(await roughCommands(line)), complete };

  for (const inner of innerLines) {
    const nested = await possibleCommands(inner, await parseScript(inner), depth + 1);
    commands = commands.concat(nested.commands);
    complete &&= nested.complete;
  }
  return { commands, complete };
}

function withoutAssignments(words: Word[]): Word[] {
  const start = words.findIndex(({ text }) => !isAssignment(text));
  return start < 0 ? [] : words.slice(start);
}

function wraps(words: Word[]): boolean {
  const name = programName(words[0]?.text);
  // In `pnpm rm -r`, that is a subcommand and not the program.
  if (/^(?:p?npm|yarn|bun)$/.test(name) && words[1]?.text === 'rm') return false;
  return (
    WRAPPERS.has(name) ||
    LAUNCHERS.has(name) ||
    (name === 'find' && words.some(({ text }) => FIND_ACTION.test(text)))
  );
}

/** Each wrapper has options of its own, so any later word may be the program. */
function suffixesOf(words: Word[]): Word[][] {
  return words.map((_, start) => words.slice(start, start + MAX_WRAPPED_WORDS));
}

function evaluatedLines([program, ...args]: Word[]): string[] {
  const name = programName(program?.text);
  if (!EVALUATORS.has(name)) return [];
  const texts = args.map(({ text }) => text);
  return name === 'eval' ? [texts.join(' ')] : texts.filter((text) => /[\s;&|]/.test(text));
}

function readsScriptFromInput([program, ...args]: Word[]): boolean {
  return SHELLS.has(programName(program?.text)) && args.every(({ text }) => /^-(?!-version)/.test(text));
}

/** With no parse to go by, any word may start a command, and quotes hide nothing. */
async function roughCommands(line: string): Promise<Word[][]> {
  const commands: Word[][] = [];
  const pause = pacer();
  for (const part of withoutQuoting(line).split(/[;&|\n(){}`]/)) {
    const words = (part.match(/[^\s<>]+/g) ?? []).map((text): Word => ({ text, kind: 'literal' }));
    for (const start of words.keys()) {
      commands.push(words.slice(start, start + MAX_WRAPPED_WORDS));
      await pause();
    }
  }
  return commands;
}
