import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { memoryPath } from '../context/instructions.ts';
import { hashOf } from '../core/ids.ts';
import { readWhole } from '../workspace/files.ts';
import { resolvePath } from '../workspace/paths.ts';
import { decodeText } from '../workspace/text.ts';

export default defineTool({
  name: 'memory_read',
  description: "Read the project's memory as it is now.",
  input: z.object({}),
  effect: 'read',
  listing: 'on-demand',
  paths: (_input, chat) => [memoryPath(chat.project)],
  async run(_input, { chat: { project } }) {
    const path = resolvePath(project.root, memoryPath(project));
    const bytes = await readWhole(path);
    const text = bytes && (await decodeText(bytes));
    const seen = [{ path, hash: bytes && hashOf(bytes) }];
    return text
      ? { text, summary: 'read', seen }
      : { text: 'The project has no memory yet.', summary: 'empty', seen };
  },
});
