import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { runSubAgent, SUB_AGENT_MODES, mayDelegate } from '../planning/sub-agents.ts';

export default defineTool({
  name: 'sub_agent',
  description:
    'Hand a self-contained job to an agent with a fresh context, and get its report. research (default) and plan only read; task can edit. Several calls run at once.',
  input: z.object({
    prompt: z.string().min(1),
    mode: z.enum(SUB_AGENT_MODES).optional(),
    model: z.string().optional(),
    profile: z.string().optional(),
  }),
  effect: 'chat',
  parallel: true,
  listing: 'roomy',
  offered: mayDelegate,
  run: runSubAgent,
});
