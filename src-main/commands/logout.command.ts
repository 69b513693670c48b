import type { ProviderInfo } from '#shared/contract/settings.ts';
import type { Chat } from '../chats/chat.ts';
import type { Command } from './command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'logout',
  usage: '[provider]',
  summary: 'Remove a provider, its models and its saved key',

  suggest: async (chat) => (await savedProviders(chat)).map(({ id, name }) => ({ args: id, detail: name })),

  async run(chat, args) {
    const { removeProvider } = await import('../settings/accounts.ts');
    if (args) return { text: plain(await removeProvider(chat.project, args)) };
    const rows = (await savedProviders(chat)).map(({ id, name }) => `- ${name}: \`/logout ${id}\``);
    return {
      text: rows.length > 0 ? `Name the provider to remove.\n\n${rows.join('\n')}` : 'No provider is saved.',
    };
  },
} satisfies Command;

async function savedProviders(chat: Chat): Promise<ProviderInfo[]> {
  const { listProviders } = await import('../settings/accounts.ts');
  return (await listProviders(chat.project)).filter(({ saved }) => saved);
}
