import type { worktreesRequests } from '#shared/contract/worktrees.ts';
import type { Handlers } from './handlers.ts';

export const worktreesHandlers: Handlers<typeof worktreesRequests> = {};
