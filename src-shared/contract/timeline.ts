import * as z from 'zod';
import type { TimelineNode } from '../views/timeline.ts';
import { chat, request } from './define.ts';

/** Where a message is said again from. `changedFiles` tells whether the chat has changed files since. */
export interface ForkPoint {
  record: string | null;
  changedFiles: boolean;
}

export const timelineRequests = {
  /** The whole tree, parents first. Later records of the current branch reach a view as chat events. */
  'timeline.nodes': request({ chat }).returns<TimelineNode[]>(),
  /** Goes on from `record`, or from the start when null, and leaves files alone. `restore.plan` takes them too. */
  'timeline.branch': request({ chat, record: z.string().nullable() }),
  /** For a user's message, the place before it. For an answer, the message that it answers. */
  'timeline.forkPoint': request({ chat, message: z.string() }).returns<ForkPoint>(),
};
