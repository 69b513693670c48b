import type { changesRequests } from '#shared/contract/changes.ts';
import type { Handlers } from './handlers.ts';

export const changesHandlers: Handlers<typeof changesRequests> = {};
