import { join } from 'node:path';
import * as z from 'zod';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { version } from '../settings/schemas.ts';
import { StoredFile } from '../settings/stored-file.ts';
import { isTrusted, type TrustItem } from '../settings/trust.ts';
import { fillCommandLine } from './arguments.ts';
import type { Command, CommandResult } from './command.ts';
import schedule from './schedule.command.ts';
import { shareCommand } from './share-command.ts';

export const CUSTOM_KINDS = ['prompt', 'shell', 'schedule'] as const;
export const COMMAND_NAME = /^[\p{L}\d][\p{L}\d_:-]*$/u;

export interface CustomCommand {
  kind: (typeof CUSTOM_KINDS)[number];
  text: string;
}

interface CommandsFile {
  version?: 1;
  commands: Record<string, CustomCommand>;
}

function fileSchema(): z.ZodType<CommandsFile> {
  const name = z.string().transform((text) => text.replace(/^\//, '').toLowerCase());
  const kind = z.string().toLowerCase().pipe(z.enum(CUSTOM_KINDS));
  return z.looseObject({
    version: version().optional(),
    commands: z.record(name, z.looseObject({ kind, text: z.string().min(1) })),
  });
}

export const commandsFileOf = perOwner(
  (origin: Project) =>
    new StoredFile(join(origin.root, '.cass', 'commands.json'), fileSchema, { version: 1, commands: {} }),
);

export function trustItemOf(name: string, { kind, text }: CustomCommand): TrustItem {
  const detail = `${kind}: ${text}`;
  return {
    id: `command:${name}`,
    title: `Custom command /${name} in .cass/commands.json`,
    detail,
    content: detail,
  };
}

/** The project's own commands. In the window, each that is not trusted yet is put before the user. */
export function customCommands({ origin, engine }: Project): Command[] {
  return Object.entries(commandsFileOf(origin).value.commands).map(([name, custom]) => {
    const trusted = (): boolean => isTrusted(origin, trustItemOf(name, custom));
    if (engine.interactive) trusted();
    return {
      name,
      summary: `${custom.kind}: ${oneLine(custom.text)}`,
      usage: /\$ARGUMENTS\b/.test(custom.text) ? 'ARGUMENTS' : undefined,
      run(chat, args) {
        if (!trusted())
          throw new UserError(
            `/${name} comes with the project, and is not trusted yet. Review it with /trust.`,
          );
        return runCustom(chat, custom, args);
      },
    };
  });
}

function runCustom(
  chat: Chat,
  { kind, text }: CustomCommand,
  args: string,
): CommandResult | Promise<CommandResult> {
  const forShell =
    kind === 'shell' ||
    (kind === 'schedule' && /\s(shell|prompt)\s/i.exec(text)?.[1]?.toLowerCase() === 'shell');
  const template = /\$ARGUMENTS\b/.test(text) ? text : `${text} $ARGUMENTS`;
  const filled = (
    forShell ? fillCommandLine(template, args) : template.replaceAll(/\$ARGUMENTS\b/g, () => args)
  ).trim();
  if (kind === 'schedule') return schedule.run(chat, filled);
  return kind === 'shell' ? { outcome: shareCommand(chat, filled) } : { prompt: filled };
}
