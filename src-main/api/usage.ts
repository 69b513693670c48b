import type { usageRequests } from '#shared/contract/usage.ts';
import { offersFast } from '../usage/fast-mode.ts';
import { usageReport } from '../usage/report.ts';
import type { Handlers } from './handlers.ts';

export const usageHandlers: Handlers<typeof usageRequests> = {
  'usage.get': async (input, caller) => {
    const chat = caller.chat(input.chat);
    return { ...usageReport(chat), offersFast: await offersFast(chat) };
  },
};
