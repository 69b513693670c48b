import type { contextRequests } from '#shared/contract/context.ts';
import { gaugeContext, measureContext } from '../agent/measure.ts';
import type { Handlers } from './handlers.ts';

export const contextHandlers: Handlers<typeof contextRequests> = {
  'context.gauge': ({ chat }, caller) => gaugeContext(caller.chat(chat)),
  'context.report': ({ chat }, caller) => measureContext(caller.chat(chat)),
  'context.mark'({ chat, record, state }, caller) {
    caller.chat(chat).append({ type: 'mark', target: record, state });
  },
};
