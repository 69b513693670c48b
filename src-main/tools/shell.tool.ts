import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { runChatCommand } from '../permissions/chat-command.ts';
import { planConfinement } from '../permissions/sandbox/confinement.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;
const SANDBOX_NOTE =
  '[This ran in a sandbox: no network, Unix sockets or secret files, and writes only in the project and $TMPDIR. ' +
  'If that is why it failed, call shell again with outside_sandbox: true, and the user will be asked.]';

const GIT_MET_SECRET = /unsupported file type|can only add regular files/;
const GIT_NOTE =
  '[Git cannot read a tracked secret file in the sandbox, and takes it for changed. It is not. ' +
  'Name the paths that you mean, as in git add FILE or git diff FILE.]';

export default defineTool({
  name: 'shell',
  description:
    `Run a ${process.platform === 'win32' ? 'PowerShell' : 'bash'} command in the project folder. ` +
    'Each call is a new shell with no stdin. Use the file tools to read, search and edit.',
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().positive().optional().describe(`Seconds, default ${DEFAULT_TIMEOUT_SECONDS}`),
    background: z.boolean().optional().describe('For servers and watchers'),
    outside_sandbox: z.boolean().optional().describe('Only after the sandbox blocked it'),
  }),
  listing: 'always',
  effect: 'command',
  command: (input) => ({ line: input.command, outsideSandbox: input.outside_sandbox }),
  async run(input, { chat, signal, onOutput }) {
    const { command: line, timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, background } = input;
    const sandboxed = (await planConfinement(chat, input, input.outside_sandbox)) === 'sandbox';
    const { text, summary, failed, savedAt } = await runChatCommand(chat, {
      line,
      timeoutSeconds,
      background,
      sandboxed,
      signal,
      onOutput,
    });
    const notes = sandboxed ? [GIT_MET_SECRET.test(text) && GIT_NOTE, failed && SANDBOX_NOTE] : [];
    return { text: [text, ...notes].filter(Boolean).join('\n'), summary, failed, savedAt };
  },
});
