import type { mcpRequests } from '#shared/contract/mcp.ts';
import { mcpOf, serversFor } from '../mcp/servers.ts';
import type { Handlers } from './handlers.ts';

export const mcpHandlers: Handlers<typeof mcpRequests> = {
  'mcp.overview'({ chat: id }, caller) {
    const chat = caller.chat(id);
    const servers = mcpOf(chat.project);
    // A worktree's servers start on first need. Later answers must not start one that keeps crashing.
    return (servers.all.length > 0 ? servers : serversFor(chat)).overview();
  },
  'mcp.connect': ({ chat, name, target }, caller) => serversFor(caller.chat(chat)).connect(name, target),
  'mcp.disconnect': ({ chat, name }, caller) => mcpOf(caller.chat(chat).project).disconnect(name),
  'mcp.switchTool': ({ chat, alias, enabled }, caller) =>
    mcpOf(caller.chat(chat).project).switchTool(alias, enabled),
  'mcp.signIn': async ({ chat, name }, caller) => ({
    url: await mcpOf(caller.chat(chat).project).named(name).signIn(),
  }),
};
