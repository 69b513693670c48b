import { describeKey } from '#shared/views/keys.ts';
import { UserError } from '../core/errors.ts';
import { providerIn } from '../settings/choice.ts';
import { keySourceOf } from '../settings/keys.ts';
import { choose } from '../settings/models.ts';
import { scopeOf } from '../settings/scope.ts';
import type { Command } from './command.ts';
import { plain } from './markdown.ts';

export default {
  name: 'key',
  usage: '[provider] [key | $VARIABLE]',
  summary: "Show where the provider's key comes from, or set it",

  async run(chat, args) {
    const scope = await scopeOf(chat.project);
    const words = args.split(/\s+/).filter((word) => word && word !== 'status');
    const named = providerIn(scope, words[0]);
    const [key, ...extra] = named ? words.slice(1) : words;
    // The words are not quoted back, since any of them may be the key.
    // A lone plain word is a mistyped provider, and must not replace the saved key.
    if (extra.length > 0 || (!named && /^[a-z][a-z.-]{0,19}$/i.test(key ?? '')))
      throw new UserError('Use /key KEY or /key PROVIDER KEY, with a provider that /login lists.');
    const provider = named ?? (await choose(scope, chat.options.model)).provider;
    if (!key) return { text: `${provider.name}: ${describeKey(keySourceOf(chat.engine, provider))}.` };
    const { setKey } = await import('../settings/accounts.ts');
    return { text: plain(await setKey(chat.project, provider.id, key)) };
  },
} satisfies Command;
