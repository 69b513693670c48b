import type { timelineRequests } from '#shared/contract/timeline.ts';
import { toNode } from '#shared/views/timeline.ts';
import { branchFrom, forkPointOf } from '../changes/branching.ts';
import type { Handlers } from './handlers.ts';

export const timelineHandlers: Handlers<typeof timelineRequests> = {
  'timeline.nodes': ({ chat }, caller) => Array.from(caller.chat(chat).log.records.values(), toNode),
  'timeline.branch': ({ chat, record }, caller) => branchFrom(caller.chat(chat), record),
  'timeline.forkPoint': ({ chat, message }, caller) => forkPointOf(caller.chat(chat), message),
};
