import { ACCESS_MODES } from '#shared/options.ts';
import { FULL_ACCESS_WARNING, MODE_SUMMARIES } from '#shared/mode-descriptions.ts';
import { UserError } from '../core/errors.ts';
import type { Chat } from '../chats/chat.ts';
import { confirmFullAccess, isFullAccessConfirmed } from '../permissions/rules.ts';
import type { Command } from './command.ts';

export default {
  name: 'mode',
  usage: `[${ACCESS_MODES.join(' | ')}]`,
  summary: 'Show or change what the model may do',
  suggest: () => ACCESS_MODES.map((mode) => ({ args: mode, detail: MODE_SUMMARIES[mode] })),
  async run(chat, args) {
    const wanted = args
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/, '-');
    if (wanted) {
      const mode = ACCESS_MODES.find((name) => name.startsWith(wanted));
      if (!mode)
        throw new UserError(`There is no mode "${args.trim()}". Choose one of ${ACCESS_MODES.join(', ')}.`);
      if (mode !== 'full-access' || (await mayEnterFullAccess(chat))) chat.configure({ mode });
    }
    const { mode, plan } = chat.options;
    return {
      text: `Mode: **${mode}**. ${MODE_SUMMARIES[mode]}${plan ? ' While plan mode is on, the model only reads.' : ''}`,
    };
  },
} satisfies Command;

async function mayEnterFullAccess(chat: Chat): Promise<boolean> {
  if (isFullAccessConfirmed(chat.project)) return true;
  if (!chat.engine.interactive) throw new UserError('Pass --full-access to give a headless run full access.');
  // Outside `chat.work`, so that the mode can change during a run. Only the card's own buttons end it.
  const { approved } = await chat.ask(
    { kind: 'confirm', ...FULL_ACCESS_WARNING },
    new AbortController().signal,
  );
  if (approved) confirmFullAccess(chat.project);
  return approved;
}
