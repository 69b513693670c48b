import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ACCESS_MODES } from '#shared/options.ts';
import type { Flags } from '../core/engine.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { checkedPattern } from '../permissions/rules.ts';

/** The command line is wrong, which exits with status 2. */
export class UsageError extends UserError {}

const COMMANDS = ['run', 'serve', 'setup', 'login', 'logout', 'check'] as const;

const OPTIONS = {
  cwd: { type: 'string' },
  model: { type: 'string' },
  'base-url': { type: 'string' },
  'api-key-env': { type: 'string' },
  'context-window': { type: 'string' },
  resume: { type: 'string' },
  'read-only': { type: 'boolean' },
  'workspace-edit': { type: 'boolean' },
  'full-access': { type: 'boolean' },
  plan: { type: 'boolean' },
  sandbox: { type: 'boolean' },
  allow: { type: 'string', multiple: true },
  'mcp-config': { type: 'string' },
  trust: { type: 'boolean' },
  demo: { type: 'boolean' },
  port: { type: 'string' },
  yes: { type: 'boolean' },
  image: { type: 'string', multiple: true },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];
type CommandName = (typeof COMMANDS)[number] | 'open' | 'list' | 'help' | 'version';

const ONLY_FOR: Partial<Record<keyof Values, CommandName[]>> = {
  yes: ['run'],
  image: ['run'],
  json: ['run', 'list'],
  port: ['serve'],
  demo: ['open', 'serve'],
};

export interface Invocation {
  command: CommandName;
  /** Absolute. Absent when the command line names none. */
  folder?: string;
  resume?: string;
  flags: Flags;
  prompt: string;
  images: string[];
  json: boolean;
  port: number;
  demo: boolean;
}

export function parseArguments(args: string[]): Invocation {
  const { values, positionals } = readOptions(args);
  const named = COMMANDS.find((name) => name === positionals[0]);
  const operands = positionals.slice(named ? 1 : 0);
  const command = chooseCommand(named, values);
  if (command !== 'help' && command !== 'version') checkFit(command, values, operands);

  const folder = values.cwd ?? (command === 'run' ? undefined : operands[0]);
  return {
    command,
    folder: folder === undefined ? undefined : resolve(folder),
    resume: values.resume,
    flags: flagsOf(values),
    prompt: command === 'run' ? operands.join(' ') : '',
    images: values.image ?? [],
    json: values.json ?? false,
    port: wholeNumber(values, 'port', 0, 65_535) ?? 0,
    demo: values.demo ?? false,
  };
}

/** What users, launchers and debuggers pass to Chromium. Any other unknown option is a mistake. */
const FOREIGN_SWITCH =
  /^-psn_|^--(no-|disable-|enable-|force-|use-|inspect|remote-debugging-|ozone-|proxy-|password-store|lang=|js-flags|gtk-|log-|updated$)/;

export function withoutForeignSwitches(args: string[]): string[] {
  return args.filter((arg) => !FOREIGN_SWITCH.test(arg));
}

function readOptions(args: string[]): { values: Values; positionals: string[] } {
  // `parseArgs` has no optional values, so a bare `--resume` gets an empty one.
  const complete = args.map((arg, index) =>
    arg === '--resume' && (args[index + 1] ?? '-').startsWith('-') ? '--resume=' : arg,
  );
  return asUsage(() => parseArgs({ args: complete, options: OPTIONS, allowPositionals: true }));
}

function asUsage<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

function chooseCommand(named: CommandName | undefined, values: Values): CommandName {
  if (values.help) return 'help';
  if (values.version) return 'version';
  return named ?? (values.resume === '' ? 'list' : 'open');
}

function checkFit(command: CommandName, values: Values, operands: string[]): void {
  for (const [name, commands] of Object.entries(ONLY_FOR)) {
    if (name in values && !commands.includes(command)) {
      const home = commands[0] === 'open' ? 'cass' : `cass ${commands[0]}`;
      throw new UsageError(`--${name} is an option of \`${home}\`.`);
    }
  }
  for (const [name, value] of Object.entries(values)) {
    if (name !== 'resume' && [value].flat().includes('')) throw new UsageError(`--${name} needs a value.`);
  }
  if (command !== 'list' && values.resume !== undefined && !/^[\w-]{1,64}$/.test(values.resume)) {
    throw new UsageError("--resume needs a chat's id. `cass --resume` lists this folder's chats.");
  }
  if (command !== 'run' && operands.length + (values.cwd ? 1 : 0) > 1) {
    throw new UsageError('Name one folder only. To send a prompt, use `cass run PROMPT`.');
  }
}

function flagsOf(values: Values): Flags {
  const modes = ACCESS_MODES.filter((mode) => values[mode]);
  if (modes.length > 1) throw new UsageError(`Choose one of --${modes.join(' and --')}.`);
  const baseUrl = values['base-url'];
  if (baseUrl && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new UsageError(`--base-url needs a URL such as http://localhost:8080/v1, not "${baseUrl}".`);
  }
  return {
    model: values.model,
    baseUrl,
    apiKeyEnv: values['api-key-env'],
    contextWindow: wholeNumber(values, 'context-window', 1, 100_000_000),
    mode: modes[0],
    plan: values.plan,
    sandbox: values.sandbox,
    allow: values.allow?.map((prefix) => asUsage(() => checkedPattern(prefix))),
    mcpConfig: values['mcp-config'] && resolve(values['mcp-config']),
    trust: values.trust,
    yes: values.yes,
  };
}

function wholeNumber(
  values: Values,
  name: 'port' | 'context-window',
  min: number,
  max: number,
): number | undefined {
  const text = values[name];
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`--${name} needs a whole number from ${min} to ${max}, not "${text}".`);
}
