import { _iterSSEMessages as decodeEvents } from 'openai/core/streaming';
import type { CompletionUsage } from 'openai/resources/completions';
import type { Usage } from '#shared/records/index.ts';
import type { Draft, DraftCall } from '../draft.ts';
import { declined, Refusal } from '../failures.ts';
import { isObject, parseJson, type JsonObject } from '../json.ts';
import { ThinkTags } from '../think-tags.ts';
import type { Bytes } from '../transport.ts';
import { readEvents } from './events.ts';

/** How a reply's reasoning came, and so how it goes back. */
export interface Thought {
  field?: 'reasoning_content' | 'reasoning' | 'chunks' | 'tags';
  /** OpenRouter's `reasoning_details`. */
  details?: JsonObject[];
  /** Gemini's `extra_content`, by the call's position. */
  extras?: Record<number, unknown>;
}

interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | JsonObject | null };
  extra_content?: unknown;
}

interface Delta {
  content?: string | { text?: string; thinking?: { text?: string }[] }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallDelta[] | null;
}

type ReportedUsage = Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number; cost?: unknown };

/** A chunk of a stream, or a whole reply, with the fields that servers add. */
interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: ReportedUsage | null;
  x_groq?: { usage?: ReportedUsage; error?: unknown };
}

export async function readCompletion(body: Bytes, draft: Draft): Promise<void> {
  const reader = new CompletionReader(draft);
  reader.end(await readEvents<Chunk>(body, decodeEvents, (chunk) => reader.take(chunk)));
}

class CompletionReader {
  readonly #thought: Thought = {};
  readonly #tags: ThinkTags;
  readonly #callsByIndex = new Map<number, DraftCall>();
  #message?: Delta;

  constructor(private readonly draft: Draft) {
    this.#tags = new ThinkTags((type, text) => draft.add(type, text));
  }

  take(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    const error = choice?.error ?? chunk.x_groq?.error;
    if (error) throw new Refusal(error);

    const usage = chunk.usage ?? chunk.x_groq?.usage;
    if (usage) this.draft.usage = usageOf(usage);
    if (choice?.delta) this.#takeDelta(choice.delta);
    if (choice?.message) this.#message = choice.message;
    if (choice?.finish_reason) this.#finish(choice.finish_reason);
  }

  /** Some servers never give a finish reason, so a body that is `whole` needs none. */
  end(whole: boolean): void {
    // A whole message may also follow the pieces that it repeats.
    if (this.#message && this.draft.isEmpty) {
      const tool_calls = this.#message.tool_calls?.map((call, index) => ({ ...call, index }));
      this.#takeDelta({ ...this.#message, tool_calls });
    }
    this.#tags.end();
    const hasAnswer = this.#message || this.draft.text || this.draft.calls.length > 0;
    if (whole && hasAnswer) this.draft.finish ??= 'stop';
    if (this.#tags.tag === 'think') this.#thought.field ??= 'tags';
    if (Object.keys(this.#thought).length > 0) this.draft.native = this.#thought;
  }

  #finish(reason: string): void {
    if (reason === 'content_filter') throw declined('its content filter stopped the reply');
    if (/error|insufficient_system|malformed/i.test(reason))
      throw new Refusal(`the reply broke off (${reason})`);
    if (/length|max_tokens/i.test(reason)) this.draft.finish = 'length';
    else this.draft.finish ??= 'stop';
  }

  #takeDelta(delta: Delta): void {
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    this.#reason(field, delta[field]);
    for (const detail of delta.reasoning_details ?? []) this.#takeDetail(detail);

    const content = delta.content ?? delta.refusal ?? [];
    for (const { text, thinking = [] } of typeof content === 'string' ? [{ text: content }] : content) {
      for (const piece of thinking) this.#reason('chunks', piece.text);
      if (text) this.#tags.push(text);
    }
    for (const call of delta.tool_calls ?? []) this.#takeCall(call);
  }

  #reason(field: Thought['field'], text: string | null | undefined): void {
    if (!text) return;
    this.#thought.field ??= field;
    this.draft.add('reasoning', text);
  }

  #takeDetail(detail: JsonObject): void {
    const details = (this.#thought.details ??= []);
    const last = details.at(-1);
    const continues = last && last.type === detail.type && last.index === detail.index && !detail.data;
    if (!continues) return void details.push(detail);
    for (const [key, value] of Object.entries(detail)) {
      const grows = (key === 'text' || key === 'summary') && typeof last[key] === 'string';
      if (value) last[key] = grows ? `${last[key] as string}${value as string}` : value;
    }
  }

  #takeCall({ index, id, function: named, extra_content }: CallDelta): void {
    const { calls } = this.draft;
    const name = named?.name ?? '';
    const piece = isObject(named?.arguments) ? JSON.stringify(named.arguments) : (named?.arguments ?? '');
    const sameId = id ? calls.findLast((call) => call.id === id) : undefined;
    const atIndex = typeof index === 'number' ? this.#callsByIndex.get(index) : calls.at(-1);
    let call = atIndex && (atIndex.id === id ? atIndex : (sameId ?? atIndex));

    const hasNewId = id && !sameId && call?.id && (name || !piece);
    // With no id or index to tell them apart, a name after whole arguments is the next call.
    const followsWholeCall = name && (piece || name !== call?.name) && isWhole(call);
    if (!call || hasNewId || followsWholeCall) call = this.draft.startCall({ name, arguments: '' });

    call.id ||= id ?? undefined;
    call.name ||= name;
    call.arguments += piece;
    if (typeof index === 'number') this.#callsByIndex.set(index, call);
    if (extra_content) (this.#thought.extras ??= {})[calls.indexOf(call)] = extra_content;
  }
}

function isWhole(call: DraftCall | undefined): boolean {
  return !!call?.name && call.arguments.endsWith('}') && isObject(parseJson(call.arguments));
}

function usageOf(usage: ReportedUsage): Usage {
  const input = usage.prompt_tokens ?? 0;
  const completion = usage.completion_tokens ?? 0;
  // Gemini counts reasoning only in the total.
  const output = Math.max(completion, (usage.total_tokens ?? 0) - input);
  return {
    input,
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
    output,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? output - completion,
    ...(typeof usage.cost === 'number' && { cost: usage.cost }),
  };
}
