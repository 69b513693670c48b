import type { usageRequests } from '#shared/contract/usage.ts';
import type { Handlers } from './handlers.ts';

export const usageHandlers: Handlers<typeof usageRequests> = {};
