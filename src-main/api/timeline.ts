import type { timelineRequests } from '#shared/contract/timeline.ts';
import type { Handlers } from './handlers.ts';

export const timelineHandlers: Handlers<typeof timelineRequests> = {};
