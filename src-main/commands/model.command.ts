import type { ModelChoice } from '#shared/contract/settings.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { currentModel } from '../settings/models.ts';
import type { Command } from './command.ts';

const MAX_LISTED = 40;

export default {
  name: 'model',
  usage: '[name | number | provider:model]',
  summary: 'Show the models, or switch to one',

  async suggest(chat) {
    return (await choicesFor(chat)).map(({ ref, name, providerName }) => ({
      args: ref,
      detail: `${name} · ${providerName}`,
    }));
  },

  async run(chat, args) {
    if (!args) return { text: await showModels(chat) };
    const { switchModel } = await import('../chats/switch-model.ts');
    const { info, notes } = await switchModel(
      chat,
      /^\d+$/.test(args) ? await refAt(chat, Number(args)) : args,
    );
    return {
      text: [
        `Now using \`${info.ref}\`, with a window of ${count(info.contextWindow, 'token')}.`,
        ...notes,
      ].join(' '),
    };
  },
} satisfies Command;

async function choicesFor(chat: Chat): Promise<ModelChoice[]> {
  const { listChoices } = await import('../settings/model-choices.ts');
  return listChoices(chat);
}

async function showModels(chat: Chat): Promise<string> {
  const { numberedModelsOf } = await import('../chats/switch-model.ts');
  const current = await currentModel(chat);
  const refs = (await choicesFor(chat)).map(({ ref }) => ref);
  numberedModelsOf(chat).refs = refs;
  if (refs.length === 0) return 'No model is set up yet. Add one with `/login`.';
  const rows = refs
    .slice(0, MAX_LISTED)
    .map((ref, index) => `${index + 1}. \`${ref}\`${ref === current?.ref ? ' (in use)' : ''}`);
  return [
    current ? `Using \`${current.ref}\`.` : 'No model is chosen yet.',
    rows.join('\n'),
    `${refs.length > MAX_LISTED ? `${refs.length - MAX_LISTED} more appear as you type. ` : ''}Switch with \`/model NAME\` or \`/model NUMBER\`.`,
  ].join('\n\n');
}

async function refAt(chat: Chat, number: number): Promise<string> {
  const { numberedModelsOf } = await import('../chats/switch-model.ts');
  const refs = numberedModelsOf(chat).refs ?? (await choicesFor(chat)).map(({ ref }) => ref);
  const ref = refs[number - 1];
  if (!ref)
    throw new UserError(
      `There is no model ${number}: the list has ${count(refs.length, 'model')}. /model shows it.`,
    );
  return ref;
}
