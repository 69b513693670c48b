import type { mcpRequests } from '#shared/contract/mcp.ts';
import { mcpOf } from '../mcp/servers.ts';
import type { Handlers } from './handlers.ts';

export const mcpHandlers: Handlers<typeof mcpRequests> = {
  'mcp.overview': ({ project }, caller) => mcpOf(caller.project(project)).overview(),
  'mcp.connect': ({ project, name, target }, caller) => mcpOf(caller.project(project)).connect(name, target),
  'mcp.disconnect': ({ project, name }, caller) => mcpOf(caller.project(project)).disconnect(name),
  'mcp.switchTool': ({ project, alias, enabled }, caller) =>
    mcpOf(caller.project(project)).switchTool(alias, enabled),
  'mcp.signIn': async ({ project, name }, caller) => ({
    url: await mcpOf(caller.project(project)).named(name).signIn(),
  }),
};
