import type { PermissionQuestion } from '#shared/approvals.ts';
import type { Chat } from '../chats/chat.ts';
import type { Tool } from '../chats/tool.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { quoteArgument } from '../workspace/processes/invocation.ts';
import { judgePaths } from './judge-paths.ts';
import { namesTool, rulesOf, saveRule } from './rules.ts';
import { planConfinement } from './sandbox/confinement.ts';
import { ALLOW, ask, deny, deniedByRule, type Verdict } from './verdict.ts';

export type Permission = { allowed: true } | { allowed: false; reason: string };

/** Decides whether a call may go ahead, and asks the user where it must. `reason` is for the model. */
export async function permit<Input>(
  chat: Chat,
  tool: Tool<Input>,
  input: Input,
  signal: AbortSignal,
): Promise<Permission> {
  let verdict = await judge(chat, tool, input);
  const reviewFollows = tool.effect === 'edit' && !appliesEditsAtOnce(chat);
  if (verdict.kind === 'allow' && preferencesOf(chat.engine).askBeforeEveryTool && !reviewFollows) {
    const detail = tool.effect === 'command' ? tool.command(input).line : JSON.stringify(input, null, 2);
    verdict = ask({
      title: `Use ${tool.name}`,
      detail,
      reason: 'Settings say to ask before every tool call.',
    });
  }
  if (verdict.kind === 'ask')
    verdict = await askUser(chat, verdict.question, signal, () => judge(chat, tool, input));
  return verdict.kind === 'deny' ? { allowed: false, reason: verdict.reason } : { allowed: true };
}

/** Whether permitted edits skip the diff review. */
export function appliesEditsAtOnce({ engine, access }: Chat): boolean {
  return !engine.interactive || access === 'full-access' || preferencesOf(engine).applyEditsAtOnce;
}

async function judge<Input>(chat: Chat, tool: Tool<Input>, input: Input): Promise<Verdict> {
  if (tool.effect === 'chat') return ALLOW;
  if (tool.effect === 'read') return judgePaths(chat, tool.paths(input, chat), 'read');
  if (chat.access === 'read-only') {
    const mode = chat.options.plan || chat.top.options.plan ? 'plan' : 'read-only';
    return deny(
      `${tool.name} is not allowed in ${mode} mode. Say what you would do; the user can change the mode.`,
    );
  }
  if (tool.effect === 'edit') return judgePaths(chat, tool.paths(input, chat), 'write');
  if (tool.effect === 'external') return judgeExternal(chat, tool.name, input);
  const { line, outsideSandbox } = tool.command(input);
  const { judgeCommand } = await import('./judge-command.ts');
  return judgeCommand(chat, line, await planConfinement(chat, input as object, outsideSandbox));
}

function judgeExternal(chat: Chat, name: string, input: unknown): Verdict {
  const rules = rulesOf(chat).filter(({ pattern }) => namesTool(pattern, name));
  const [denying, asking, allowing] = ['deny', 'ask', 'allow'].map((kind) =>
    rules.find(({ verdict }) => verdict === kind),
  );
  if (denying) return deniedByRule(denying);
  const question = { title: `Call ${name}`, detail: JSON.stringify(input, null, 2) };
  if (asking) return ask({ ...question, reason: `The rule "${asking.pattern}" says to ask.` });
  if (allowing || chat.access === 'full-access') return ALLOW;
  return ask({ ...question, reason: 'Cass cannot know what an MCP tool does.', patterns: [name] });
}

async function askUser(
  chat: Chat,
  question: PermissionQuestion,
  signal: AbortSignal,
  judgeAgain: () => Promise<Verdict>,
): Promise<Verdict> {
  const { approved, reason, remember } = await chat.ask(question, signal);
  if (!approved && !chat.engine.interactive) {
    const flags = question.patterns.map((pattern) => ` --allow ${quoteArgument(pattern)}`).join('');
    return deny(
      `Denied: this needs approval (${question.title.toLowerCase()}), and nobody is there to give it. ${question.reason} The user can rerun with --yes${flags && `, or with${flags}`}.`,
    );
  }
  if (!approved)
    return deny(
      `The user rejected this call. ${reason?.trim() ? `They said: ${reason.trim()}` : 'Do not retry it; ask or do something else.'}`,
    );
  if (remember)
    for (const pattern of question.patterns) saveRule(chat, { verdict: 'allow', pattern, scope: remember });
  // The mode or the rules may have been tightened while the question waited.
  const now = await judgeAgain();
  return now.kind === 'deny' ? now : ALLOW;
}
