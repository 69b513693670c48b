import type { Tool } from '../chats/tool.ts';

export const builtInTools: Tool[] = Object.values(
  import.meta.glob<Tool>('./*.tool.ts', { eager: true, import: 'default' }),
);
