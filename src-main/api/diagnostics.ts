import type { diagnosticsRequests } from '#shared/contract/diagnostics.ts';
import type { Handlers } from './handlers.ts';

export const diagnosticsHandlers: Handlers<typeof diagnosticsRequests> = {
  'diagnostics.proposal': () => [],
};
