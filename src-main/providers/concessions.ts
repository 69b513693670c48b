import type { JsonObject } from './json.ts';
import { ModelError, type ModelRequest } from './model.ts';
import type { Replay } from './outgoing.ts';

const STALE_REASONING =
  /bound to a different|signature|`(?:redacted_)?thinking` block|encrypted.content|reasoning_content|reasoning_details|of type 'reasoning'/i;

/** What one model's server has refused. It is left out from then on, so requests go on extending each other. */
export class Concessions {
  readonly #fields = new Set<string>();
  readonly #staleUntil = new Map<string, number>();

  constructor(private readonly optional: string[]) {}

  /** The time of the last reply in this chat whose reasoning the server no longer takes. */
  staleUntil({ cacheKey }: ModelRequest): number {
    return this.#staleUntil.get(cacheKey) ?? 0;
  }

  apply(body: object): JsonObject {
    const sent: JsonObject = { ...body };
    for (const field of this.optional) if (this.#fields.has(keyOf(field, sent))) delete sent[field];
    return sent;
  }

  /** Gives up what `error` complains of, if anything. The result takes that back, for when it did not help. */
  concede(error: unknown, request: ModelRequest, body: JsonObject): (() => void) | undefined {
    if (!(error instanceof ModelError) || !['refused', 'overflow'].includes(error.failure)) return undefined;

    // Signed or sealed reasoning can lapse unseen, as when the key or the server behind a gateway changes.
    const stale = this.staleUntil(request);
    const newest = newestReplay(request);
    if (STALE_REASONING.test(error.message) && newest > stale) {
      this.#staleUntil.set(request.cacheKey, newest);
      return () => this.#staleUntil.set(request.cacheKey, stale);
    }

    const field = this.optional.find(
      (name) => body[name] !== undefined && new RegExp(`\\b${name}(?:ing)?\\b`).test(error.message),
    );
    if (!field) return undefined;
    const key = keyOf(field, body);
    this.#fields.add(key);
    return () => this.#fields.delete(key);
  }
}

function newestReplay({ messages }: ModelRequest): number {
  let newest = 0;
  for (const message of messages)
    if (message.role === 'assistant')
      newest = Math.max(newest, (message.replay as Replay | undefined)?.at ?? 0);
  return newest;
}

/** The value is part of the key: a server that refuses one effort may take another. */
function keyOf(field: string, body: JsonObject): string {
  return `${field}=${JSON.stringify(body[field])}`;
}
