import { lastOf } from '#shared/views/calls.ts';
import { count, oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { chatsOf } from '../chats/open-chats.ts';
import type { ToolContext, ToolOutput } from '../chats/tool.ts';
import { findInLibrary, textField, type LibraryItem } from '../context/library.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import { chargeToParent } from '../usage/spent.ts';

export const SUB_AGENT_MODES = ['research', 'task', 'plan'] as const;
type Mode = (typeof SUB_AGENT_MODES)[number];

const LIMITS = { depth: 2, atOnce: 8, perTurn: 50 };

const BRIEFS: Record<Mode, string> = {
  research: 'Find the answer, and report it with the paths and lines that show it.',
  task: 'Do the task, then report what you changed and how you verified it.',
  plan: 'Investigate, then answer with a plan: a numbered list of short steps that name the files.',
};

export interface SubAgentJob {
  prompt: string;
  mode?: Mode;
  model?: string;
  profile?: string;
}

export function mayDelegate(chat: Chat): boolean {
  let depth = 0;
  for (let above = chat.parent; above; above = above.parent) depth++;
  return depth < LIMITS.depth;
}

/** Runs a job in a chat of its own, whose questions, checkpoints and usage go to its parent. */
export async function runSubAgent(
  { prompt, mode = 'research', model, profile: profileName }: SubAgentJob,
  { chat, callId, signal, runChild }: Pick<ToolContext, 'chat' | 'callId' | 'signal' | 'runChild'>,
): Promise<ToolOutput & { child: string }> {
  const profile = profileName ? await findInLibrary(chat.project, 'agents', profileName) : undefined;
  countIn(chat.top);
  const child = chatsOf(chat.engine).create(chat.project, {
    parent: chat,
    options: {
      model: model || (profile && textField(profile, 'model')) || chat.options.model,
      effort: chat.options.effort,
      mode: mode === 'task' ? chat.access : 'read-only',
      plan: false,
    },
  });
  const brief = `You are a sub-agent, and only your last message reaches the agent that started you. ${BRIEFS[mode]}`;
  child.role = {
    prompt: [brief, profile?.body].filter(Boolean).join('\n\n'),
    tools: profile && toolsOf(profile),
  };
  child.append({ type: 'user', text: prompt });

  chat.update({ children: { ...chat.live.children, [callId]: child.id } });
  try {
    await runChild(child, signal);
    return { ...reportOf(child), child: child.id };
  } finally {
    const { [callId]: _ended, ...children } = chat.live.children;
    chat.update({ children });
    chargeToParent(child);
    await child.close();
  }
}

const started = perOwner((_top: Chat) => ({ turn: '', count: 0 }));

function countIn(top: Chat): void {
  const running = chatsOf(top.engine).all.filter((chat) => chat.parent && chat.top === top);
  if (running.length >= LIMITS.atOnce) {
    throw new UserError(`${LIMITS.atOnce} sub-agents are already running. Do this part yourself.`);
  }
  const tally = started(top);
  const turn = lastOf(top.branch, 'user')?.id ?? '';
  if (tally.turn !== turn) Object.assign(tally, { turn, count: 0 });
  if (++tally.count > LIMITS.perTurn) {
    throw new UserError(`This turn has already used ${LIMITS.perTurn} sub-agents. Do this part yourself.`);
  }
}

/** Profiles list tools in YAML, or on one line with commas. */
function toolsOf({ fields: { tools } }: LibraryItem): string[] | undefined {
  if (Array.isArray(tools)) return tools.map(String);
  return typeof tools === 'string' ? tools.split(/[\s,]+/) : undefined;
}

function reportOf({ branch }: Chat): ToolOutput {
  const reply = lastOf(branch, 'assistant');
  if (reply?.calls.length === 0 && reply.finish === 'stop' && reply.text) {
    return {
      text: reply.text,
      summary: count(branch.filter(({ type }) => type === 'result').length, 'call'),
    };
  }
  const cause = lastOf(branch, 'notice')?.text ?? 'Stopped.';
  const last = reply?.text ? `\nIts last words: ${reply.text}` : '';
  return { text: `The sub-agent did not finish: ${cause}${last}`, summary: oneLine(cause), failed: true };
}
