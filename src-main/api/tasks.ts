import type { tasksRequests } from '#shared/contract/tasks.ts';
import type { Handlers } from './handlers.ts';

export const tasksHandlers: Handlers<typeof tasksRequests> = {};
