import * as z from 'zod';
import { runChatCommand } from '../permissions/chat-command.ts';
import { defineTool } from './tool.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;

export default defineTool({
  name: 'shell',
  description:
    `Run a ${process.platform === 'win32' ? 'PowerShell' : 'bash'} command in the project folder. ` +
    'Each call is a new shell with no stdin. Use the file tools to read, search and edit.',
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().positive().optional().describe(`Seconds, default ${DEFAULT_TIMEOUT_SECONDS}`),
    background: z.boolean().optional().describe('For servers and watchers'),
  }),
  listing: 'always',
  effect: 'command',
  command: ({ command }) => ({ line: command }),
  async run({ command, timeout = DEFAULT_TIMEOUT_SECONDS, background }, { chat, signal, onOutput }) {
    const { text, summary, failed, savedAt } = await runChatCommand(chat, {
      line: command,
      timeoutSeconds: timeout,
      background,
      signal,
      onOutput,
    });
    return { text, summary, failed, savedAt };
  },
});
