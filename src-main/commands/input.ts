import type { ViewAction } from '#shared/actions.ts';
import { sendMessage, type TurnOutcome, type UserMessage } from '../agent/turn.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { parseCommand } from './parse-command.ts';
import { shareCommand } from './share-command.ts';

const MAX_MESSAGE_CHARACTERS = 5_000_000;

export interface Submitted {
  action?: ViewAction;
  /** Settles when the turn that the input started has ended. */
  outcome: Promise<TurnOutcome>;
}

/** Takes whatever the user typed: a message, a `/command` or a `!command`. */
export async function submit(
  chat: Chat,
  { interrupt, ...message }: UserMessage & { interrupt?: boolean },
): Promise<Submitted> {
  const { text } = message;
  if (chat.log.header.parent)
    throw new UserError("This is a sub-agent's transcript. Write to its parent chat.");
  if (text.length > MAX_MESSAGE_CHARACTERS) {
    throw new UserError(
      'The message is over 5 million characters. Save it as a file and mention that instead.',
    );
  }
  if (!text.trim() && !message.images?.length && !message.attachments?.length) {
    throw new UserError('The message is empty. Say what you want done.');
  }

  // `![…](…)` is Markdown.
  const [, line] = /^!(?![![])\s*(\S[^]*)$/.exec(text) ?? [];
  if (line) return { outcome: shareCommand(chat, line) };

  const typed = parseCommand(text);
  if (!typed) return { outcome: sendMessage(chat, message, interrupt) };

  const { commandsFor, findCommand } = await import('./registry.ts');
  const result = await findCommand(chat, typed.name).run(chat, typed.args, commandsFor(chat));
  if (result.text) {
    chat.append({
      type: 'notice',
      level: 'info',
      title: `/${typed.name}`,
      text: result.text,
      markdown: true,
    });
  }
  const outcome = result.prompt
    ? sendMessage(chat, { ...message, text: result.prompt })
    : (result.outcome ?? Promise.resolve('done' as const));
  return { action: result.action, outcome };
}
