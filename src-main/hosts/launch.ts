import type { Startup } from '#shared/contract/host.ts';
import { chatsOf } from '../chats/open-chats.ts';
import type { Engine } from '../core/engine.ts';
import { projectAt } from '../core/project.ts';
import type { Invocation } from './arguments.ts';
import { version } from './installation.ts';

/** What one window or browser tab shows, and the engine behind it. */
export interface Launch {
  engine: Engine;
  project?: string;
  chat?: string;
  /** The engine is a demo's own. */
  scripted?: boolean;
}

/** Fails, before any window opens, when the folder or the chat does not exist. */
export function launchFor(engine: Engine, { folder, resume }: Pick<Invocation, 'folder' | 'resume'>): Launch {
  if (resume) return { engine, project: chatsOf(engine).open(resume).project.origin.root, chat: resume };
  return { engine, project: folder && projectAt(engine, folder).root };
}

export function startupOf(launch: Launch, host: Startup['host'], recentProjects: string[]): Startup {
  const { project, chat, scripted = false } = launch;
  return { host, platform: process.platform, version, project, chat, recentProjects, scripted };
}
