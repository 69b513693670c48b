import type { Chat } from '../chats/chat.ts';
import type { Tool } from '../tools/tool.ts';
import { judgePaths } from './judge-paths.ts';
import { ALLOW, ask, deny, type Verdict } from './verdict.ts';

export type Permission = { allowed: true } | { allowed: false; reason: string };

export async function permit<Input>(
  chat: Chat,
  tool: Tool<Input>,
  input: Input,
  signal: AbortSignal,
): Promise<Permission> {
  const verdict = judge(chat, tool, input);
  if (verdict.kind === 'allow') return { allowed: true };
  if (verdict.kind === 'deny') return { allowed: false, reason: verdict.reason };
  const answer = await chat.ask(verdict.question, signal);
  return answer.approved
    ? { allowed: true }
    : { allowed: false, reason: `The user rejected this call. ${answer.reason ?? ''}` };
}

function judge<Input>(chat: Chat, tool: Tool<Input>, input: Input): Verdict {
  if (tool.effect === 'chat') return ALLOW;
  if (tool.effect === 'read') return judgePaths(chat, tool.paths(input, chat), 'read');
  if (chat.access === 'read-only') return deny(`${tool.name} is not allowed in read-only mode.`);
  if (tool.effect === 'edit') return judgePaths(chat, tool.paths(input, chat), 'write');
  if (chat.access === 'full-access') return ALLOW;
  const detail = tool.effect === 'command' ? tool.command(input).line : JSON.stringify(input);
  return ask({ title: 'Run a command', detail, reason: 'No rule allows it yet.' });
}
