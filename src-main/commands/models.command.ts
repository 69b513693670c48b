import type { Pull } from '#shared/contract/settings.ts';
import { describePull, formatModelSize } from '#shared/views/pulls.ts';
import { count } from '#shared/words.ts';
import { occupy } from '../agent/turn.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Command } from './command.ts';
import { splitFirstWord } from './words.ts';

export default {
  name: 'models',
  usage: '[all | pull NAME]',
  summary: "List Ollama's models that can call tools, or pull one",

  suggest: () => [
    { args: 'all', detail: 'Include models that cannot call tools' },
    { args: 'pull ', detail: 'Download a model' },
  ],

  async run(chat, args) {
    const [verb, name] = splitFirstWord(args);
    if (verb === 'pull') return { outcome: occupy(chat, (signal) => pull(chat, name, signal)) };
    if (verb && verb !== 'all') throw new UserError('Use /models, /models all or /models pull NAME.');
    return { text: await list(chat, verb === 'all') };
  },
} satisfies Command;

async function list(chat: Chat, all: boolean): Promise<string> {
  const { localModels } = await import('../settings/ollama.ts');
  const { numberedModelsOf } = await import('../chats/switch-model.ts');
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

async function pull(chat: Chat, name: string, signal: AbortSignal): Promise<boolean> {
  const { pullModel } = await import('../settings/ollama.ts');
  const onProgress = (progress: Pull): void =>
    chat.update({ activity: { label: `Pulling ${name}: ${describePull(progress)}` } });
  const finished = await pullModel(chat.project, name, { signal, onProgress });
  signal.throwIfAborted();
  const text = finished
    ? `Pulled \`${name}\`. Use it with \`/model ollama:${name}\`.`
    : `Stopped pulling \`${name}\`.`;
  chat.append({ type: 'notice', level: 'info', title: '/models', text, markdown: true });
  return finished;
}
