import type { contextRequests } from '#shared/contract/context.ts';
import { measureContext } from '../agent/measure.ts';
import type { Handlers } from './handlers.ts';

export const contextHandlers: Handlers<typeof contextRequests> = {
  async 'context.gauge'({ chat }, caller) {
    const { used, limit, window } = await measureContext(caller.chat(chat));
    return { used, limit, window };
  },
  'context.report': ({ chat }, caller) => measureContext(caller.chat(chat)),
  'context.mark'({ chat, record, state }, caller) {
    caller.chat(chat).append({ type: 'mark', target: record, state });
  },
};
