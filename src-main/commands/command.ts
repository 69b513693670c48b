import type { ViewAction } from '#shared/actions.ts';
import type { CommandInfo } from '#shared/contract/chats.ts';
import type { TurnOutcome } from '../agent/turn.ts';
import type { Chat } from '../chats/chat.ts';

export interface CommandResult {
  /** Markdown for the transcript, or for standard output when headless. */
  text?: string;
  /** Ignored when headless. */
  action?: ViewAction;
  /** A message to send to the model next, as if the user had typed it. */
  prompt?: string;
  /** Work that goes on after the command has returned, from `occupy`. */
  outcome?: Promise<TurnOutcome>;
}

export interface Suggestion {
  /** Everything after the command's name. */
  args: string;
  detail?: string;
}

/** The default export of each `*.command.ts` file in this folder is a slash command. */
export interface Command extends CommandInfo {
  aliases?: string[];
  /** The registry filters these by what has been typed. */
  suggest?(chat: Chat, args: string): Suggestion[] | Promise<Suggestion[]>;
  /** `all` is every command of the chat. Throws a `UserError` to fail. */
  run(chat: Chat, args: string, all: Command[]): CommandResult | Promise<CommandResult>;
}
