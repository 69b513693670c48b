import { oneLine } from '#shared/words.ts';
import { occupy, type TurnOutcome } from '../agent/turn.ts';
import { trackChanges } from '../changes/checkpoints.ts';
import type { Chat } from '../chats/chat.ts';
import { clipAndSave } from '../chats/saved-output.ts';
import { UserError } from '../core/errors.ts';
import { runUserCommand } from '../permissions/chat-command.ts';
import { preferencesOf } from '../settings/preferences.ts';

/** Runs a command that the user typed, under a checkpoint, and lets the model see its output. */
export function shareCommand(chat: Chat, line: string): Promise<TurnOutcome> {
  if (!chat.engine.interactive && chat.access === 'read-only') {
    throw new UserError('This run is read-only, so it runs no commands. Add --workspace-edit.');
  }
  return occupy(chat, async (signal) => {
    chat.update({ activity: { label: `Running ${oneLine(line)}` } });
    const show = (text: string): void => chat.publish({ type: 'output', call: 'command', text });
    const report = await trackChanges(chat, line, () => runUserCommand(chat, line, signal, show), signal);
    const output = await clipAndSave(
      chat,
      report.text,
      preferencesOf(chat.engine).modelResultLimit,
      report.savedAt,
    );
    chat.append({ type: 'briefing', title: `Ran by hand: ${line}`, text: output, open: true });
    return !report.failed;
  });
}
