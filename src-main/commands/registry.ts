import type { Completion } from '#shared/contract/chats.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Command, Suggestion } from './command.ts';
import { commandsFileOf, customCommands } from './custom.ts';
import { parseCommand } from './parse-command.ts';

const MAX_COMPLETIONS = 50;

export const builtInCommands: Command[] = Object.values(
  import.meta.glob<Command>('./*.command.ts', { eager: true, import: 'default' }),
);

export function commandsFor({ project }: Chat): Command[] {
  return [
    ...builtInCommands,
    ...customCommands(project).filter(({ name }) => !lookUp(builtInCommands, name)),
  ];
}

function lookUp(commands: Command[], name: string): Command | undefined {
  return commands.find((command) => command.name === name || command.aliases?.includes(name));
}

export function findCommand(chat: Chat, name: string): Command {
  const commands = commandsFor(chat);
  const command = lookUp(commands, name);
  if (command) return command;
  const { problem } = commandsFileOf(chat.project.origin);
  if (problem) throw problem;
  const near = commands
    .filter((other) => other.name.startsWith(name.slice(0, 3)))
    .map((other) => `/${other.name}`);
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : '/help lists the commands.';
  throw new UserError(`There is no command /${name}. ${hint}`);
}

export async function complete(chat: Chat, line: string): Promise<Completion[]> {
  const commands = commandsFor(chat);
  const typed = parseCommand(line);
  if (!/\S\s/.test(line)) {
    const options = commands.flatMap(({ name, aliases = [], usage, summary }) =>
      [name, ...(typed ? aliases : [])].map((word) => ({
        line: `/${word}${usage ? ' ' : ''}`,
        label: `/${word}`,
        detail: summary,
      })),
    );
    return line.trim() === '/' || typed ? bestFirst(options, `/${typed?.name ?? ''}`) : [];
  }

  const suggestions = typed && (await lookUp(commands, typed.name)?.suggest?.(chat, typed.args));
  if (!typed || !suggestions) return [];
  // Enter must send a list's number or a whole name, and not swap it for an id that looks alike.
  const isWhole = ({ detail }: Suggestion): boolean => detail?.toLowerCase() === typed.args.toLowerCase();
  if (/(?:^|\s)\d{1,3}$/.test(typed.args) || (typed.args && suggestions.some(isWhole))) return [];
  const options = suggestions.map(({ args, detail }) => ({
    line: `/${typed.name} ${args}`,
    label: args,
    detail,
  }));
  return bestFirst(options, typed.args, true);
}

function bestFirst(options: Completion[], typed: string, searchDetail = false): Completion[] {
  const wanted = typed.toLowerCase();
  const rank = ({ label, detail = '' }: Completion): number => {
    const name = label.toLowerCase();
    const text = searchDetail ? `${name} ${detail.toLowerCase()}` : name;
    return [name === wanted, name.startsWith(wanted), text.includes(wanted.replace(/^\//, ''))].indexOf(true);
  };
  return options
    .filter((option) => rank(option) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_COMPLETIONS);
}
