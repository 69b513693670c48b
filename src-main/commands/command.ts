import type { ViewAction } from '#shared/actions.ts';
import type { CommandInfo } from '#shared/contract/chats.ts';
import type { Chat } from '../chats/chat.ts';

export interface CommandResult {
  /** Markdown for the transcript, or for standard output when headless. */
  text?: string;
  /** Ignored when headless. */
  action?: ViewAction;
  /** A message to send to the model next, as if the user had typed it. */
  prompt?: string;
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
  /** Throws a `UserError` to fail. Work that is slow, or must not overlap a turn, goes in `chat.work`. */
  run(chat: Chat, args: string): CommandResult | Promise<CommandResult>;
}
