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
}

/** Reasoning from `staleUntil` or earlier is left out. A message's form depends on none after it. */
export function prepare(
  request: ModelRequest,
  endpoint: Endpoint,
  info: ModelInfo,
  staleUntil = 0,
): Outgoing {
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
    const thought = own && own.at > staleUntil && { reasoning: message.reasoning, native: own.native };
    return { role: 'assistant', text: message.text.trim() && message.text, calls, ...thought };
  }

  const messages: OutgoingMessage[] = [];
  for (const message of request.messages) {
    if (message.role === 'tool') {
      const call = ids.get(message.call) ?? message.call;
      const text = message.text.trim() ? message.text : '(no output)';
      messages.push({ ...message, call, name: portableName(message.name), text });
    } else if (message.role === 'assistant') {
      if (message.text.trim() || message.calls.length > 0) messages.push(reply(message));
    } else if (message.text.trim()) messages.push(message);
    else if (message.images?.length) messages.push({ ...message, text: '(no text)' });
  }

  return {
    ...request,
    endpoint,
    quirks: quirksOf(endpoint),
    info,
    messages,
    tools: (info.tools ? request.tools : []).map(({ name, description, parameters }) => ({
      name: portableName(name),
      description,
      parameters: portableSchema(parameters),
    })),
    effort: nearestEffort(request.effort, info.efforts),
    fast: request.fast && info.fast,
    // Many servers refuse a request whose prompt and output limit together pass the window.
    outputLimit: info.maxOutput && Math.min(info.maxOutput, MOST_OUTPUT, Math.floor(info.contextWindow / 4)),
  };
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
