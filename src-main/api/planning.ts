import type { planningRequests } from '#shared/contract/planning.ts';
import type { Handlers } from './handlers.ts';

export const planningHandlers: Handlers<typeof planningRequests> = {};
