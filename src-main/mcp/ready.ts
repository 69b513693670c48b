import type { Chat } from '../chats/chat.ts';
import { within } from '../workspace/processes/running-command.ts';
import { serversFor } from './servers.ts';

/** Counted from a server's start, so that a stuck one delays one turn and not each. */
export const PATIENCE_MS = 10_000;

/** Gives starting servers a moment before a turn's first request, and says which are missing from it. */
export async function awaitServers(chat: Chat, signal: AbortSignal): Promise<void> {
  if (chat.access === 'read-only') {
    if (chat.engine.flags.mcpConfig && !chat.engine.interactive && !chat.parent)
      chat.warnOnce('A read-only run offers no MCP tools. Add --workspace-edit --yes, or --full-access.');
    return;
  }
  const servers = serversFor(chat);
  for (const { status, config, settled, startedAt } of servers.all) {
    if (status !== 'connecting') continue;
    chat.update({ activity: { label: `Waiting for the MCP server "${config.name}"` } });
    await within(settled, startedAt + PATIENCE_MS - Date.now(), signal);
    chat.update({ activity: null });
    signal.throwIfAborted();
  }

  for (const warning of servers.warnings) chat.warnOnce(warning);
  for (const { status, config, problem } of servers.all) {
    const server = `The MCP server "${config.name}"`;
    if (status === 'connecting')
      chat.warnOnce(`${server} is still starting. Its tools join when it is ready.`);
    if (status === 'failed') chat.warnOnce(`${server} did not start: ${problem}`);
    if (status === 'sign-in') chat.warnOnce(`${server} needs you to sign in. Open /mcp in the window.`);
  }
}
