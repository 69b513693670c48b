import type { composerRequests } from '#shared/contract/composer.ts';
import type { Handlers } from './handlers.ts';

export const composerHandlers: Handlers<typeof composerRequests> = {};
