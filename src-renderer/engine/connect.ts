import type { Bridge, EngineEvent } from '#shared/contract/index.ts';
import { setBridge } from './bridge.ts';
import { applyChatEvents, reopenChats } from './chat-views.ts';
import { queryClient, refresh } from './requests.ts';

interface Listeners {
  onEvent: (event: Extract<EngineEvent, { type: 'action' | 'notify' }>) => void;
  onConnection: (connected: boolean) => void;
}

/** Keeps chat views and requests in step with the engine, and passes on what is meant for the window. */
export function connectEngine(bridge: Bridge, { onEvent, onConnection }: Listeners): void {
  setBridge(bridge);
  bridge.onEvents((events) => {
    applyChatEvents(events.filter((event) => event.type === 'chat'));
    const stale = events.filter((event) => event.type === 'stale');
    for (const event of new Map(stale.map((each) => [`${each.request} ${each.scope}`, each])).values()) {
      refresh(event.request, event.scope);
    }
    for (const event of events) if (event.type === 'action' || event.type === 'notify') onEvent(event);
  });
  bridge.onConnection?.((connected) => {
    onConnection(connected);
    if (!connected) return;
    reopenChats();
    void queryClient.invalidateQueries();
  });
}
