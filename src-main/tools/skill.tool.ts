import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { findInLibrary, libraryFiles, skillText } from '../context/library.ts';

export default defineTool({
  name: 'skill',
  description: "Load a skill's instructions before a task that it fits.",
  input: z.object({ name: z.string() }),
  effect: 'chat',
  listing: 'always',
  offered: (chat) => libraryFiles(chat.project, 'skills').length > 0,
  run: async ({ name }, { chat }) => ({
    text: skillText(await findInLibrary(chat.project, 'skills', name)),
    summary: 'loaded',
  }),
});
