import type { Usage } from '#shared/records/index.ts';
import type { StreamEvent } from './model.ts';

export interface DraftCall {
  /** The provider's own, which may be missing or used twice. */
  id?: string;
  name: string;
  arguments: string;
}

/** A reply as it arrives. A protocol fills it in. */
export class Draft {
  text = '';
  reasoning = '';
  readonly calls: DraftCall[] = [];
  /** Stays unset when the stream ends early. */
  finish?: 'stop' | 'length';
  usage?: Usage;
  /** Comes back as `native` on this message in later requests. */
  native?: unknown;

  constructor(private readonly onEvent?: (event: StreamEvent) => void) {}

  get isEmpty(): boolean {
    return !this.text && !this.reasoning && this.calls.length === 0;
  }

  add(type: 'text' | 'reasoning', text: string | null | undefined): void {
    if (!text) return;
    this[type] += text;
    this.onEvent?.({ type, text });
  }

  startCall(call: DraftCall): DraftCall {
    this.calls.push(call);
    this.onEvent?.({ type: 'call', name: call.name });
    return call;
  }
}
