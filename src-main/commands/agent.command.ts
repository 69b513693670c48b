import { oneLine } from '#shared/words.ts';
import { occupy, runChild } from '../agent/turn.ts';
import { UserError } from '../core/errors.ts';
import { runSubAgent, type SubAgentJob } from '../planning/sub-agents.ts';
import type { Command } from './command.ts';
import { splitFirstWord } from './words.ts';

const USAGE = '[research|task] request [--model M] [--profile P]';

export default {
  name: 'agent',
  usage: USAGE,
  summary: 'Start a sub-agent; its report joins this chat',
  suggest: () => [
    { args: 'research ', detail: 'Only reads' },
    { args: 'task ', detail: 'Can edit and run commands' },
  ],
  run(chat, args) {
    const job = parseJob(args);
    const outcome = occupy(chat, async (signal) => {
      const { text, child, failed } = await runSubAgent(job, { chat, callId: 'command', signal, runChild });
      chat.append({
        type: 'briefing',
        title: `Sub-agent's report on: ${oneLine(job.prompt, 200)}`,
        text,
        child,
        open: true,
      });
      signal.throwIfAborted();
      return !failed;
    });
    return { outcome };
  },
} satisfies Command;

const OPTION_FIRST = /^--(model|profile)[= ] *(\S+)\s*/;
const OPTION_LAST = /\s--(model|profile)[= ] *(\S+)$/;

/** Options come before or after the request, which may itself speak of such options. */
function parseJob(args: string, given: Partial<SubAgentJob> = {}): SubAgentJob {
  const [option, key = '', value] = OPTION_FIRST.exec(args) ?? OPTION_LAST.exec(args) ?? [];
  if (option) {
    const rest = args.startsWith(option) ? args.slice(option.length) : args.slice(0, -option.length);
    return parseJob(rest.trim(), { ...given, [key]: value });
  }
  const [mode, rest] = splitFirstWord(args);
  if (!given.mode && (mode === 'research' || mode === 'task')) return parseJob(rest, { ...given, mode });
  if (!args) throw new UserError(`Say what the sub-agent should do: /agent ${USAGE}`);
  return { ...given, prompt: args };
}
