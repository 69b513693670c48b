import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { memoryPath } from '../context/instructions.ts';
import { decodeText, rewriteText } from '../workspace/text.ts';

export default defineTool({
  name: 'memory_write',
  description:
    "Add a lasting fact to the project's memory, which every later chat is given. With replace, content is the whole memory.",
  input: z.object({ content: z.string(), replace: z.boolean().optional() }),
  effect: 'edit',
  listing: 'on-demand',
  paths: (_input, chat) => [memoryPath(chat.project)],
  async propose({ content, replace }, draft, chat) {
    const path = memoryPath(chat.project);
    const bytes = await draft.read(path);
    const kept = (!replace && bytes && (await decodeText(bytes))) || '';
    const separator = kept === '' || kept.endsWith('\n') ? '' : '\n';
    await draft.write(path, await rewriteText(bytes, `${kept}${separator}${content.trim()}\n`));
  },
});
