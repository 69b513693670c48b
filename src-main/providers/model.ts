import type { ModelInfo } from '#shared/models.ts';
import type { Effort } from '#shared/options.ts';
import type { BodyOf, ToolCall, Usage } from '#shared/records/index.ts';
import { UserError } from '../core/errors.ts';

export interface ImageData {
  mime: string;
  base64: string;
}

/** Every call of an assistant message is followed at once by one tool message. */
export type Message =
  | { role: 'user'; text: string; images?: ImageData[] }
  | {
      role: 'assistant';
      text: string;
      reasoning?: string;
      calls: ToolCall[];
      model: string;
      replay?: unknown;
    }
  | { role: 'tool'; call: string; name: string; text: string; failed: boolean; images?: ImageData[] };

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  effort: Effort;
  fast: boolean;
  /** The same for all requests of a chat, so that the provider can reuse its prompt cache. */
  cacheKey: string;
  /** Gets what the provider had counted of each attempt that was stopped or failed. */
  onLostUsage?: (usage: Usage) => void;
}

export type StreamEvent =
  | { type: 'text' | 'reasoning'; text: string }
  /** The model has begun to write a call. */
  | { type: 'call'; name: string }
  /** The attempt failed, and what it streamed is void. */
  | { type: 'retry'; reason: string; attempt: number; delayMs: number };

/** Call ids are unique within the chat. */
export type ModelReply = Omit<BodyOf<'assistant'>, 'type'>;

export interface Model {
  info: ModelInfo;
  /** Retries passing failures itself. Rejects with a `ModelError`, or with the signal's reason. */
  reply(
    request: ModelRequest,
    signal: AbortSignal,
    onEvent?: (event: StreamEvent) => void,
  ): Promise<ModelReply>;
}

export type ModelFailure = 'auth' | 'quota' | 'overflow' | 'image' | 'passing' | 'refused';

export class ModelError extends UserError {
  constructor(
    readonly failure: ModelFailure,
    message: string,
    /** The HTTP status, when the server refused the request outright. */
    readonly status?: number,
    /** How long the provider asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
