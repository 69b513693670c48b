import * as z from 'zod';
import { project, request } from './define.ts';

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
  'host.exit': request({}),
};
