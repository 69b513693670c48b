import { createHash } from 'node:crypto';
import type { ModelInfo } from '#shared/models.ts';
import { nearestEffort } from '#shared/nearest-effort.ts';
import type { Effort } from '#shared/options.ts';
import type { ToolCall } from '#shared/records/index.ts';
import { hashOf } from '../core/ids.ts';
import { isObject, parseJson, type JsonObject } from './json.ts';
import type { ImageData, Message, ModelRequest } from './model.ts';
import { quirksOf, type Endpoint, type Protocol, type Quirks } from './presets.ts';
import { portableSchema } from './tool-schema.ts';

const MOST_OUTPUT = 64_000;

/** What is stored with a reply, to go back only to the model that made it. */
export interface Replay {
  protocol: Protocol;
  at: number;
  /** The provider's own id for each call, by the id that the chat knows it by. */
  ids: Record<string, string | undefined>;
  /** The protocol's record of the reasoning. */
  native?: unknown;
  /** The `binding` of the request that this answered. */
  binding?: string;
}

/** `arguments` is `input` as JSON. */
export interface OutgoingCall extends ToolCall {
  input: JsonObject;
}

export interface OutgoingReply {
  role: 'assistant';
  text: string;
  calls: OutgoingCall[];
  reasoning?: string;
  native?: unknown;
}

export type OutgoingMessage = Exclude<Message, { role: 'assistant' }> | OutgoingReply;

/** A request with everything settled that all protocols settle alike. */
export interface Outgoing extends Omit<ModelRequest, 'messages' | 'effort'> {
  endpoint: Endpoint;
  quirks: Quirks;
  info: ModelInfo;
  messages: OutgoingMessage[];
  /** Absent when the model does not reason. */
  effort?: Effort;
  outputLimit?: number;
  /** A hash of all that the reply's reasoning is signed against, for a model that signs so. */
  binding?: string;
}

/**
 * Reasoning is left out if it is from `staleUntil` or earlier, or is `bound` to messages that have since
 * changed. A message's form depends on none after it.
 */
export function prepare(
  request: ModelRequest,
  endpoint: Endpoint,
  info: ModelInfo,
  { staleUntil, bound }: { staleUntil: number; bound?: boolean },
): Outgoing {
  const tools = (info.tools ? request.tools : []).map(({ name, description, parameters }) => ({
    name: portableName(name),
    description,
    parameters: portableSchema(parameters),
  }));
  const messages: OutgoingMessage[] = [];
  const hash = bound ? createHash('sha256').update(JSON.stringify([request.system, tools])) : undefined;
  const binding = (): string | undefined => hash?.copy().digest('hex').slice(0, 16);
  const send = (message: OutgoingMessage): void => {
    messages.push(message);
    hash?.update(JSON.stringify(message, imagesByLength));
  };
  const ids = new Map<string, string>();
  const used = new Set<string>();

  function reply(message: Extract<Message, { role: 'assistant' }>): OutgoingReply {
    const replay = message.replay as Replay | undefined;
    const own = message.model === info.ref && replay?.protocol === endpoint.protocol ? replay : undefined;
    const calls = message.calls.map((call) => {
      const given = own?.ids[call.id];
      const id = given && !used.has(given) ? given : portableId(call.id);
      used.add(id);
      ids.set(call.id, id);
      return { id, name: portableName(call.name), ...wholeArguments(call.arguments) };
    });
    const holds = own && own.at > staleUntil && own.binding === binding();
    const thought = holds && { reasoning: message.reasoning, native: own.native };
    return { role: 'assistant', text: message.text.trim() && message.text, calls, ...thought };
  }

  for (const message of request.messages) {
    if (message.role === 'tool') {
      const call = ids.get(message.call) ?? message.call;
      const text = message.text.trim() ? message.text : '(no output)';
      send({ ...message, call, name: portableName(message.name), text });
    } else if (message.role === 'assistant') {
      if (message.text.trim() || message.calls.length > 0) send(reply(message));
    } else if (message.text.trim()) send(message);
    else if (message.images?.length) send({ ...message, text: '(no text)' });
  }

  return {
    ...request,
    endpoint,
    quirks: quirksOf(endpoint),
    info,
    messages,
    tools,
    binding: binding(),
    effort: nearestEffort(request.effort, info.efforts),
    fast: request.fast && info.fast,
    // Many servers refuse a request whose prompt and output limit together pass the window.
    outputLimit: info.maxOutput && Math.min(info.maxOutput, MOST_OUTPUT, Math.floor(info.contextWindow / 4)),
  };
}

/** An image is only ever kept or left out, so its megabytes need no hashing. */
function imagesByLength(key: string, value: unknown): unknown {
  return key === 'base64' ? String(value).length : value;
}

/** Servers parse the calls of earlier messages, so arguments that were cut or broken go back empty. */
function wholeArguments(text: string): Pick<OutgoingCall, 'arguments' | 'input'> {
  const input = parseJson(text);
  return isObject(input) ? { arguments: text, input } : { arguments: '{}', input: {} };
}

/** Nine letters and digits is the one form that every provider takes. */
function portableId(id: string): string {
  return (/^[\da-f]{12}$/.test(id) ? id : hashOf(id)).slice(-9);
}

export function portableName(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name;
  return `_${name.replaceAll(/[^\w-]/g, '_').slice(0, 54)}_${hashOf(name).slice(0, 8)}`;
}

export function dataUrl({ mime, base64 }: ImageData): string {
  return `data:${mime};base64,${base64}`;
}

/** For protocols whose results are text only: their images follow the last result, as the user's. */
export function withImagesAfterResults(messages: OutgoingMessage[]): OutgoingMessage[] {
  const images: ImageData[] = [];
  return messages.flatMap((message, index): OutgoingMessage | OutgoingMessage[] => {
    if (message.role === 'tool' && message.images) images.push(...message.images);
    if (images.length === 0 || messages[index + 1]?.role === 'tool') return message;
    return [message, { role: 'user', text: 'The images from the results above.', images: images.splice(0) }];
  });
}
