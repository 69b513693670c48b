import { describePull, formatModelSize } from '#shared/views/pulls.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';

export default {
  name: 'models',
  usage: '[all | pull NAME]',
  summary: "List Ollama's models that can call tools, or pull one",

  suggest: () => [
    { args: 'all', detail: 'Include models that cannot call tools' },
    { args: 'pull ', detail: 'Download a model' },
  ],

  async run(chat, args) {
    const [word = '', ...rest] = args.split(/\s+/);
    const verb = word.toLowerCase();
    if (verb === 'pull') return { text: await pull(chat, rest.join(' ')) };
    if (verb && verb !== 'all') throw new UserError('Use /models, /models all or /models pull NAME.');
    return { text: await list(chat, verb === 'all') };
  },
} satisfies Command;

async function list(chat: Chat, all: boolean): Promise<string> {
  const { localModels } = await import('../settings/ollama.ts');
  const { numberedModelsOf } = await import('../settings/model-choices.ts');
  const models = await localModels(chat.project);
  const shown = models.filter(({ tools }) => all || tools !== false);
  numberedModelsOf(chat).refs = shown.map(({ ref }) => ref);
  const rows = shown.map(({ id, size, tools }, index) =>
    [`${index + 1}. \`${id}\``, size && formatModelSize(size), tools === false && 'no tools']
      .filter(Boolean)
      .join(' · '),
  );
  const hidden = models.length - shown.length;
  return [
    rows.length > 0 ? rows.join('\n') : 'Ollama has no model that can call tools.',
    ...(hidden > 0 ? [`\`/models all\` adds ${count(hidden, 'model')} without tools.`] : []),
    'Switch with `/model NUMBER`, or download one with `/models pull NAME`.',
  ].join('\n\n');
}

async function pull(chat: Chat, name: string): Promise<string> {
  const { cancelPull, pullModel } = await import('../settings/ollama.ts');
  const finished = await chat.work((signal) => {
    signal.addEventListener('abort', () => cancelPull(chat.engine, name));
    return pullModel(chat.project, name, (progress) => {
      if (signal.aborted) cancelPull(chat.engine, name);
      chat.update({ activity: { label: `Pulling ${name}: ${describePull(progress)}` } });
    });
  });
  return finished
    ? `Pulled \`${name}\`. Use it with \`/model ollama:${name}\`.`
    : `Stopped pulling \`${name}\`. A new pull goes on from there.`;
}
