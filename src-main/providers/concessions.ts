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

  /** True when the request is worth sending again, with less in it. */
  learn(error: unknown, request: ModelRequest, body: JsonObject): boolean {
    if (!(error instanceof ModelError) || !['refused', 'overflow'].includes(error.failure)) return false;
    // Signed reasoning is bound to everything before it, which compaction and elision rewrite.
    if (STALE_REASONING.test(error.message) && this.#dropReasoning(request)) return true;
    const field = this.optional.find(
      (name) => body[name] !== undefined && new RegExp(`\\b${name}(?:ing)?\\b`).test(error.message),
    );
    if (field) this.#fields.add(keyOf(field, body));
    return field !== undefined;
  }

  #dropReasoning(request: ModelRequest): boolean {
    let newest = 0;
    for (const message of request.messages)
      if (message.role === 'assistant')
        newest = Math.max(newest, (message.replay as Replay | undefined)?.at ?? 0);
    if (newest <= this.staleUntil(request)) return false;
    this.#staleUntil.set(request.cacheKey, newest);
    return true;
  }
}

/** The value is part of the key: a server that refuses one effort may take another. */
function keyOf(field: string, body: JsonObject): string {
  return `${field}=${JSON.stringify(body[field])}`;
}
