import type { permissionsRequests } from '#shared/contract/permissions.ts';
import type { Handlers } from './handlers.ts';

export const permissionsHandlers: Handlers<typeof permissionsRequests> = {};
