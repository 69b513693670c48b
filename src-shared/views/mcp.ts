import type { McpStatus } from '../contract/mcp.ts';

export const MCP_STATUS_LABELS: Record<McpStatus, string> = {
  untrusted: 'Not trusted',
  off: 'Disconnected',
  connecting: 'Connecting',
  connected: 'Connected',
  'sign-in': 'Needs sign-in',
  failed: 'Failed',
};
