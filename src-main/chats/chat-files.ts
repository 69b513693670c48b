import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../core/engine.ts';

/** Sub-agents' logs lie apart, so that lists and searches skip them. */
const FOLDERS = { chat: 'chats', subAgent: 'sub-agents' } as const;

export function chatFolder(stateFolder: string, kind: keyof typeof FOLDERS = 'chat'): string {
  return join(stateFolder, FOLDERS[kind]);
}

export function chatFile(stateFolder: string, id: string, kind?: keyof typeof FOLDERS): string {
  return join(chatFolder(stateFolder, kind), `${id}.jsonl`);
}

/** Looks through every project, since `--resume` works from any folder. */
export function findChatFile(engine: Engine, id: string): { path: string; stateFolder: string } | undefined {
  const projects = join(engine.home, 'projects');
  if (!/^[\w-]+$/.test(id) || !existsSync(projects)) return undefined;
  for (const name of readdirSync(projects)) {
    const stateFolder = join(projects, name);
    const path = [chatFile(stateFolder, id), chatFile(stateFolder, id, 'subAgent')].find((file) =>
      existsSync(file),
    );
    if (path) return { path, stateFolder };
  }
  return undefined;
}
