import type { contextRequests } from '#shared/contract/context.ts';
import type { Handlers } from './handlers.ts';

export const contextHandlers: Handlers<typeof contextRequests> = {};
