import type { diagnosticsRequests } from '#shared/contract/diagnostics.ts';
import type { Handlers } from './handlers.ts';

export const diagnosticsHandlers: Handlers<typeof diagnosticsRequests> = {
  'diagnostics.proposal': async ({ chat, approval }, caller) => {
    const { checkProposal } = await import('../lsp/proposal.ts');
    return checkProposal(caller.chat(chat), approval);
  },
};
