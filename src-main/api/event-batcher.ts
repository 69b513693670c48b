import type { EngineEvent } from '#shared/contract/index.ts';
import { LIVE_OUTPUT_LIMIT } from '#shared/views/chat-view.ts';

const FRAME_MS = 16;
/** Text that streams in reads as well at this pace, and costs the window half as much. */
const STREAM_MS = 40;

/** Sends events at most once a frame. The first after a pause goes at once. */
export class EventBatcher {
  #events: EngineEvent[] = [];
  #timer?: NodeJS.Timeout;
  #lastSent = 0;
  #dueAt = Infinity;

  constructor(private readonly send: (events: EngineEvent[]) => void) {}

  add(event: EngineEvent): void {
    if (event.type === 'stale' && this.#events.some((queued) => isSameStale(queued, event))) return;
    this.#events.push(event);
    const streams = event.type === 'chat' && ['delta', 'output'].includes(event.change.type);
    const dueAt = this.#lastSent + (streams ? STREAM_MS : FRAME_MS);
    if (dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), Math.max(0, dueAt - performance.now()));
  }

  flush(): void {
    const events = this.#events;
    this.discard();
    this.#lastSent = performance.now();
    if (events.length > 0) this.send(withoutHiddenOutput(events));
  }

  discard(): void {
    clearTimeout(this.#timer);
    this.#dueAt = Infinity;
    this.#events = [];
  }
}

function isSameStale(a: EngineEvent, b: Extract<EngineEvent, { type: 'stale' }>): boolean {
  return a.type === 'stale' && a.request === b.request && a.scope === b.scope;
}

/** A view keeps only the tail of a call's output, so what has already scrolled past it is not sent. */
function withoutHiddenOutput(events: EngineEvent[]): EngineEvent[] {
  const room = new Map<string, number>();
  const trimmed = events.toReversed().map((event) => {
    if (event.type !== 'chat' || event.change.type !== 'output') return event;
    const { call, text } = event.change;
    const left = room.get(call) ?? LIVE_OUTPUT_LIMIT;
    room.set(call, Math.max(0, left - text.length));
    return { ...event, change: { ...event.change, text: text.slice(Math.max(0, text.length - left)) } };
  });
  return trimmed.reverse();
}
