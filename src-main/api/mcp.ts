import type { mcpRequests } from '#shared/contract/mcp.ts';
import type { Handlers } from './handlers.ts';

export const mcpHandlers: Handlers<typeof mcpRequests> = {};
