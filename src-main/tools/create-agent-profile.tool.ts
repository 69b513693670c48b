import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { newItemFields, newItemPath } from '../context/library.ts';
import { writeDocument } from '../context/prose-files.ts';

export default defineTool({
  name: 'create_agent_profile',
  description:
    'Save a profile for sub_agent: its prompt, and optionally its model and the only tools it gets.',
  input: z.object({
    ...newItemFields,
    prompt: z.string(),
    model: z.string().optional(),
    tools: z.array(z.string()).optional(),
  }),
  effect: 'edit',
  listing: 'on-demand',
  paths: (input, chat) => [newItemPath(chat.project, 'agents', input)],
  async propose(input, draft, chat) {
    const { prompt: body, scope: _scope, ...fields } = input;
    await draft.write(newItemPath(chat.project, 'agents', input), await writeDocument({ fields, body }));
  },
});
