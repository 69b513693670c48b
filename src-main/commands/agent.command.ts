import { oneLine } from '#shared/words.ts';
import { occupy, runChild } from '../agent/turn.ts';
import { UserError } from '../core/errors.ts';
import { runSubAgent, type SubAgentJob } from '../planning/sub-agents.ts';
import type { Command } from './command.ts';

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

function parseJob(args: string): SubAgentJob {
  const options: Pick<SubAgentJob, 'model' | 'profile'> = {};
  const rest = args.replaceAll(
    /(?:^|\s)--(model|profile)[=\s]+(\S+)/g,
    (_match, key: 'model' | 'profile', value: string) => {
      options[key] = value;
      return '';
    },
  );
  const [, mode = '', prompt = ''] = /^\s*(?:(research|task)(?:\s+|$))?([^]*)$/i.exec(rest) ?? [];
  if (!prompt.trim()) throw new UserError(`Say what the sub-agent should do: /agent ${USAGE}`);
  return { ...options, mode: mode.toLowerCase() === 'task' ? 'task' : 'research', prompt: prompt.trim() };
}
