import type { Rule } from '#shared/rules.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import { removeRule, rulesOf, saveRule, checkedPattern } from '../permissions/rules.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';

const USAGE = '[allow | ask | deny | remove] [--chat] PATTERN';
const SCOPES: Record<Rule['scope'], string> = {
  chat: 'this chat',
  project: 'this project',
  flag: 'from --allow',
};

export default {
  name: 'permissions',
  usage: USAGE,
  summary: 'List or change the rules for commands and MCP tools',
  suggest: (chat) => [
    { args: 'allow ', detail: 'Run without asking' },
    { args: 'ask ', detail: 'Always ask first' },
    { args: 'deny ', detail: 'Never run' },
    ...storedRules(chat).map(({ pattern, verdict }) => ({ args: `remove ${pattern}`, detail: verdict })),
  ],
  run(chat, args) {
    if (args.trim()) change(chat, args.trim());
    const rows = rulesOf(chat).map(({ verdict, pattern, scope }) => [verdict, plain(pattern), SCOPES[scope]]);
    if (rows.length === 0) return { text: 'No rules yet. Add one with `/permissions allow npm test`.' };
    return { text: table(['Verdict', 'Pattern', 'Scope'], rows) };
  },
} satisfies Command;

function change(chat: Chat, args: string): void {
  const [, action = '', forChat, pattern = ''] = /^(\w+)\s+(--chat\s+)?(.+)$/s.exec(args) ?? [];
  const verb = action.toLowerCase();
  if (verb === 'allow' || verb === 'ask' || verb === 'deny')
    return saveRule(chat, { verdict: verb, pattern, scope: forChat ? 'chat' : 'project' });
  if (verb !== 'remove')
    throw new UserError(`Use /permissions ${USAGE}, for example /permissions deny git push.`);

  const rules = storedRules(chat).filter(
    (rule) => rule.pattern === checkedPattern(pattern) && (!forChat || rule.scope === 'chat'),
  );
  if (rules.length === 0) throw new UserError(`There is no rule "${pattern}". /permissions lists them.`);
  for (const rule of rules) removeRule(chat, rule);
}

function storedRules(chat: Chat): Rule[] {
  return rulesOf(chat).filter(({ scope }) => scope !== 'flag');
}
