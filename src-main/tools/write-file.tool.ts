import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { newContent } from './new-content.ts';

export default defineTool({
  name: 'write_file',
  description:
    'Create a file, with its folders, or replace all of one that you have read. Give the complete content, never a placeholder. Prefer edit_file for changes.',
  input: z.object({ path: z.string(), content: z.string() }),
  listing: 'always',
  effect: 'edit',
  paths: ({ path }) => [path],

  async propose({ path, content }, draft, { engine }) {
    if (/[/\\]$/.test(path))
      throw new UserError(`${path} names a folder. Name a file in it; folders are made as needed.`);
    await draft.write(path, await newContent(engine, path, await draft.read(path), content));
  },
});
