import type { usageRequests } from '#shared/contract/usage.ts';
import { offersFast } from '../usage/fast-mode.ts';
import { usageReport } from '../usage/report.ts';
import type { Handlers } from './handlers.ts';

export const usageHandlers: Handlers<typeof usageRequests> = {
  'usage.get': ({ chat }, caller) => usageReport(caller.chat(chat)),
  'usage.offersFast': ({ chat }, caller) => offersFast(caller.chat(chat)),
};
