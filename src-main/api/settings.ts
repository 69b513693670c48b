import type { settingsRequests } from '#shared/contract/settings.ts';
import type { Handlers } from './handlers.ts';

export const settingsHandlers: Handlers<typeof settingsRequests> = {};
