import * as z from 'zod';
import { chat, request } from './define.ts';

export type McpStatus = 'untrusted' | 'off' | 'connecting' | 'connected' | 'sign-in' | 'failed';

export interface McpServerInfo {
  name: string;
  /** The command line or URL. */
  target: string;
  /** The file that declares it, or `/mcp connect`. */
  source: string;
  status: McpStatus;
  problem?: string;
  /** `alias` is the name that the model uses. */
  tools: { name: string; alias: string; description: string; enabled: boolean }[];
  log: string;
}

export interface McpOverview {
  servers: McpServerInfo[];
  warnings: string[];
}

const server = { chat, name: z.string() };

export const mcpRequests = {
  'mcp.overview': request({ chat }).returns<McpOverview>(),
  /** Without `target`, connects a server that is already known. */
  'mcp.connect': request({ ...server, target: z.string().optional() }),
  'mcp.disconnect': request(server),
  'mcp.switchTool': request({ chat, alias: z.string(), enabled: z.boolean() }),
  /** Gives the page where the user signs in. The server connects once they have. */
  'mcp.signIn': request(server).returns<{ url: string }>(),
};
