import { join } from 'node:path';
import * as z from 'zod';
import { ruleSchema, type Rule } from '#shared/rules.ts';
import type { Chat } from '../chats/chat.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { readJsonFile, writeJsonFile } from '../settings/json-file.ts';
import { joinWords } from './command-line/words.ts';
import { wordsOfPattern } from './command-line/patterns.ts';

const storedSchema = z.object({
  version: z.literal(1),
  /** A rule with a `chat` holds for that chat alone. */
  rules: z.array(ruleSchema.omit({ scope: true }).extend({ chat: z.string().optional() })),
  fullAccessConfirmed: z.boolean().optional(),
});
type Stored = z.infer<typeof storedSchema>;

/** Kept outside the project, so that neither a clone nor an edit by the model can grant rights. */
function fileOf(project: Project): string {
  return join(project.origin.stateFolder, 'permissions.json');
}

/** Read each time, so that a rule added in another window or process holds at once. */
function read(project: Project): Stored {
  return readJsonFile(fileOf(project), storedSchema) ?? { version: 1, rules: [] };
}

function update(project: Project, change: (stored: Stored) => Partial<Stored>): void {
  const stored = read(project);
  writeJsonFile(fileOf(project), { ...stored, ...change(stored) });
  project.engine.invalidate('permissions.get');
}

/** The rules in force. A sub-agent has those of its chat. */
export function rulesOf(chat: Chat): Rule[] {
  const stored = read(chat.project)
    .rules.filter((rule) => rule.chat === undefined || rule.chat === chat.top.id)
    .map(({ verdict, pattern, chat: id }): Rule => ({ verdict, pattern, scope: id ? 'chat' : 'project' }));
  const flags = (chat.engine.flags.allow ?? []).map((pattern): Rule => ({
    verdict: 'allow',
    pattern: checkedPattern(pattern),
    scope: 'flag',
  }));
  return [...stored, ...flags];
}

/** A new rule replaces one with the same pattern and scope, and also the rule `replaced`. */
export function saveRule(chat: Chat, rule: Rule, replaced?: Rule): void {
  if (rule.scope === 'flag')
    throw new UserError('Rules from --allow can only be changed on the command line.');
  const checked = { ...rule, pattern: checkedPattern(rule.pattern) };
  update(chat.project, ({ rules }) => ({
    rules: [
      ...without(chat, without(chat, rules, checked), replaced ?? checked),
      { verdict: checked.verdict, pattern: checked.pattern, chat: ownerOf(chat, checked) },
    ],
  }));
}

export function removeRule(chat: Chat, rule: Rule): void {
  update(chat.project, ({ rules }) => ({ rules: without(chat, rules, rule) }));
}

export function isFullAccessConfirmed(project: Project): boolean {
  return read(project).fullAccessConfirmed ?? false;
}

export function confirmFullAccess(project: Project): void {
  update(project, () => ({ fullAccessConfirmed: true }));
}

/** An MCP tool goes by its whole name, or by the start of it and a `*`. */
export function namesTool(pattern: string, tool: string): boolean {
  return pattern.endsWith('*')
    ? isToolPattern(pattern) && tool.startsWith(pattern.slice(0, -1))
    : pattern === tool;
}

/** The one spelling of a pattern that is stored. Throws a `UserError` for what is no pattern. */
export function checkedPattern(pattern: string): string {
  if (isToolPattern(pattern.trim())) return pattern.trim();
  const words = wordsOfPattern(pattern);
  // A star would be taken literally, and a deny rule that never matches is worse than none.
  if (words && !/^[^'"]*[^ :]\*\s*$|^[^'"]*\*[^'"]*\S|^\s*\*/.test(pattern)) return joinWords(words);
  throw new UserError(
    `"${pattern}" is not a rule. Give the first words of one command, such as "npm test", with no operators or wildcards, or an MCP tool, such as "mcp_github_*".`,
  );
}

function isToolPattern(pattern: string): boolean {
  return /^mcp_[\w-]*\*?$/.test(pattern);
}

function ownerOf(chat: Chat, { scope }: Rule): string | undefined {
  return scope === 'chat' ? chat.top.id : undefined;
}

function without(chat: Chat, rules: Stored['rules'], rule: Rule): Stored['rules'] {
  return rules.filter((other) => other.pattern !== rule.pattern || other.chat !== ownerOf(chat, rule));
}
