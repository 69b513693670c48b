import type { ServerMessage } from '#shared/contract/host.ts';
import type { Bridge, EngineEvent, Reply } from '#shared/contract/index.ts';

const LOST: Reply = {
  ok: false,
  message: 'The link to Cass is down. Check that `cass serve` is still running.',
};
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;

/** The bridge of a page that `cass serve` served. It reconnects after a drop. */
export function connectWebSocket(): Bridge {
  const eventListeners = new Set<(events: EngineEvent[]) => void>();
  const connectionListeners = new Set<(connected: boolean) => void>();
  const pending = new Map<number, (reply: Reply) => void>();
  const address = `ws://${location.host}/socket${location.search}`;
  let lastId = 0;
  let failures = 0;

  /** Gives null when the attempt fails. */
  function open(): Promise<WebSocket | null> {
    return new Promise((resolve) => {
      const socket = new WebSocket(address);
      socket.addEventListener('open', () => {
        resolve(socket);
        if (failures > 0) for (const listener of connectionListeners) listener(true);
        failures = 0;
      });
      socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
        receive(JSON.parse(data) as ServerMessage);
      });
      socket.addEventListener('close', () => {
        resolve(null);
        retry();
      });
    });
  }

  function receive(message: ServerMessage): void {
    if ('events' in message) {
      for (const listener of eventListeners) listener(message.events);
    } else {
      pending.get(message.id)?.(message.reply);
      pending.delete(message.id);
    }
  }

  // A request that was under way may have been carried out, so it fails rather than being sent again.
  function retry(): void {
    for (const settle of pending.values()) settle(LOST);
    pending.clear();
    if (failures === 0) for (const listener of connectionListeners) listener(false);
    setTimeout(() => void (link = open()), Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
  }

  let link = open();
  return {
    async request(name, input) {
      const socket = await link;
      if (socket?.readyState !== WebSocket.OPEN) return LOST;
      const id = ++lastId;
      socket.send(JSON.stringify({ id, name, input }));
      return new Promise((resolve) => pending.set(id, resolve));
    },
    onEvents: (listener) => void eventListeners.add(listener),
    onConnection: (listener) => void connectionListeners.add(listener),
  };
}
