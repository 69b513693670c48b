import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { describeEnd } from '../permissions/chat-command.ts';
import { jobsOf } from '../workspace/processes/jobs.ts';
import { within } from '../workspace/processes/running-command.ts';

export default defineTool({
  name: 'shell_job',
  description: "Read a background command's new output, or stop it.",
  input: z.object({
    id: z.number(),
    wait: z.number().optional().describe('Seconds to wait for its end'),
    stop: z.boolean().optional(),
  }),
  listing: 'roomy',
  effect: 'chat',
  offered: (chat) => chat.access !== 'read-only',
  async run({ id, wait = 0, stop }, { chat, signal, onOutput }) {
    const jobs = jobsOf(chat.project)
      .list()
      .filter((job) => job.chat === chat.top.id);
    const job = jobs.find((candidate) => candidate.id === id);
    if (!job) {
      const known = jobs.map((other) => other.id).join(', ') || 'none';
      throw new UserError(`There is no job ${id}. Jobs end when Cass quits. This chat's jobs: ${known}.`);
    }
    const { running } = job;
    const unlisten = running.listen((text) => onOutput(text));
    await (stop ? running.stop() : within(running.ended, wait * 1000, signal));
    unlisten();
    signal.throwIfAborted();
    const summary = running.alive ? 'still running' : describeEnd(running);
    return {
      text: `${job.takeUnread().trimEnd() || '(no new output)'}\n[Job ${id}: ${summary}]`,
      summary,
      savedAt: running.output.savedAt,
    };
  },
});
