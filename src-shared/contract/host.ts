import * as z from 'zod';
import { project, request } from './define.ts';
import type { EngineEvent, Reply } from './index.ts';

export interface Startup {
  host: 'desktop' | 'browser';
  platform: string;
  version: string;
  /** What this window was asked to open. */
  project?: string;
  chat?: string;
  recentProjects: string[];
  /** The model is the demo's script. */
  scripted: boolean;
}

/** Each host answers these in its own way. */
export const hostRequests = {
  'host.startup': request({}).returns<Startup>(),
  /** Tells the host what the window now shows, for its title and the recent list. */
  'host.showing': request({ project }),
  /** Desktop only. */
  'host.pickFolder': request({}).returns<string | null>(),
  /** Desktop only. */
  'host.newWindow': request({ project: project.optional() }),
  /** Opens a file in the user's editor. */
  'host.openFile': request({ path: z.string(), line: z.number().optional() }),
  /** Starts the scripted demo in a new window or, in a browser, at `url`. */
  'host.demo': request({}).returns<{ url?: string }>(),
  'host.exit': request({}),
};

/** What `cass serve` sends over its WebSocket. A browser sends `{id, name, input}`. */
export type ServerMessage = { id: number; reply: Reply } | { events: EngineEvent[] };
