import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { newItemFields, newItemPath } from '../context/library.ts';
import { writeDocument } from '../context/prose-files.ts';

export default defineTool({
  name: 'create_skill',
  description: 'Save reusable instructions as a skill, for this project unless scope is user.',
  input: z.object({ ...newItemFields, instructions: z.string().describe('Markdown') }),
  effect: 'edit',
  listing: 'on-demand',
  paths: (input, chat) => [newItemPath(chat.project, 'skills', input)],
  async propose(input, draft, chat) {
    const { name, description, instructions: body } = input;
    const content = await writeDocument({ fields: { name, description }, body });
    await draft.write(newItemPath(chat.project, 'skills', input), content);
  },
});
