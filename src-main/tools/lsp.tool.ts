import * as z from 'zod';
import { count } from '#shared/words.ts';
import { defineTool } from '../chats/tool.ts';
import { preferencesOf } from '../settings/preferences.ts';

export default defineTool({
  name: 'lsp',
  description:
    "Ask the file's language server. hover, definition and references need symbol (a name in the file) and its line. symbols outlines the file, or with symbol searches the project.",
  input: z.object({
    action: z.enum(['diagnostics', 'hover', 'definition', 'references', 'symbols']),
    path: z.string(),
    line: z.number().optional(),
    symbol: z.string().optional(),
  }),
  listing: 'roomy',
  offered: ({ engine }) => preferencesOf(engine).languageServers,
  effect: 'read',
  paths: ({ path }) => [path],

  async run(query, { chat, signal }) {
    const { askServer } = await import('../lsp/queries.ts');
    const lines = await askServer(chat.project, query, signal);
    const noun = query.action === 'diagnostics' ? 'problem' : 'result';
    if (lines.length === 0) return { text: `No ${noun}s.`, summary: `no ${noun}s` };
    return { text: lines.join('\n'), summary: count(lines.length, noun) };
  },
});
