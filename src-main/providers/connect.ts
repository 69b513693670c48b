import type { ModelInfo } from '#shared/models.ts';
import type { Usage } from '#shared/records/index.ts';
import type { Fetcher } from '../core/http.ts';
import { newId } from '../core/ids.ts';
import { protocolOf } from './catalogue.ts';
import { Concessions } from './concessions.ts';
import { Draft } from './draft.ts';
import { ModelError, type Model, type ModelReply, type ModelRequest, type StreamEvent } from './model.ts';
import { portableName, prepare, type Outgoing, type Replay } from './outgoing.ts';
import type { Endpoint, Protocol } from './presets.ts';
import type { Wire } from './protocols/wire.ts';
import { withRetries } from './retry.ts';
import { callsInText } from './text-calls.ts';
import { exchange } from './transport.ts';

const WIRES: Record<Protocol, () => Promise<{ wire: Wire }>> = {
  'chat-completions': () => import('./protocols/chat-completions.ts'),
  responses: () => import('./protocols/responses.ts'),
  anthropic: () => import('./protocols/anthropic.ts'),
  ollama: () => import('./protocols/ollama.ts'),
};

interface Patience {
  stallMs?: number;
  firstDelayMs?: number;
}

interface Link {
  endpoint: Endpoint;
  wire: Wire;
  concessions: Concessions;
}

/** Keep the result: it remembers what its server has refused. */
export function connectModel(
  provider: Endpoint,
  info: ModelInfo,
  fetcher: Fetcher,
  { stallMs, firstDelayMs }: Patience = {},
): Model {
  let linking: Promise<Link> | undefined;

  async function attempt(
    request: ModelRequest,
    signal: AbortSignal,
    onEvent?: (event: StreamEvent) => void,
  ): Promise<ModelReply> {
    const { endpoint, wire, concessions } = await (linking ??= link(provider, info));
    const outgoing = prepare(request, endpoint, info, {
      staleUntil: concessions.staleUntil(request),
      bound: wire.bindsReasoning?.(info.id),
    });
    const body = concessions.apply(wire.body(outgoing));
    const { sessionHeader } = outgoing.quirks;
    const headers = {
      ...wire.headers?.(outgoing),
      ...(sessionHeader && { [sessionHeader]: request.cacheKey }),
    };
    const draft = new Draft(onEvent);
    try {
      const http = { path: wire.path, body, headers, stallMs };
      await exchange(endpoint, fetcher, http, signal, (bytes) => wire.read(bytes, draft));
      return replyOf(draft, request, outgoing, wire);
    } catch (error) {
      if (draft.usage) request.onLostUsage?.(priced(draft.usage, info));
      const takeBack = draft.isEmpty && concessions.concede(error, request, body);
      if (!takeBack) throw blameImages(error, request, info);
      return attempt(request, signal, onEvent).catch((again: unknown) => {
        takeBack();
        throw again;
      });
    }
  }

  return {
    info,
    reply: (request, signal, onEvent) =>
      withRetries(() => attempt(request, signal, onEvent), signal, onEvent, firstDelayMs),
  };
}

async function link(provider: Endpoint, info: ModelInfo): Promise<Link> {
  const protocol = await protocolOf(provider, info.id);
  const { wire } = await WIRES[protocol]();
  return { endpoint: { ...provider, protocol }, wire, concessions: new Concessions(wire.optional) };
}

/** Servers refuse images in many words, so any bad request with an image that is new to the model counts against it. */
function blameImages(error: unknown, { messages }: ModelRequest, { ref }: ModelInfo): unknown {
  if (!(error instanceof ModelError)) return error;
  const lastImage = messages.findLastIndex(
    (message) => message.role !== 'assistant' && message.images?.length,
  );
  if (lastImage === -1) return error.failure === 'image' ? new ModelError('refused', error.message) : error;
  const lastReply = messages.slice(lastImage).findLast((message) => message.role === 'assistant');
  const isNew = lastReply?.model !== ref;
  const isBadRequest =
    error.status === 413 || (error.failure === 'refused' && error.status !== 403 && error.status !== 404);
  return isNew && error.status && isBadRequest ? new ModelError('image', error.message) : error;
}

function replyOf(draft: Draft, request: ModelRequest, outgoing: Outgoing, wire: Wire): ModelReply {
  const { endpoint, info, tools, binding } = outgoing;
  const { finish, reasoning, usage, native } = draft;
  if (!finish) throw new ModelError('passing', `The reply from ${endpoint.name} broke off before its end.`);

  const mayHideCalls = wire.textCalls && finish === 'stop' && draft.calls.length === 0 && tools.length > 0;
  const written: Pick<Draft, 'text' | 'calls'> = (mayHideCalls && callsInText(draft.text, tools)) || draft;
  const replay: Replay = { protocol: endpoint.protocol, at: Date.now(), ids: {}, native, binding };
  const calls = written.calls.map((call) => {
    const id = newId();
    replay.ids[id] = call.id;
    const name = request.tools.find((tool) => portableName(tool.name) === call.name)?.name ?? call.name;
    return { id, name, arguments: call.arguments || (finish === 'stop' ? '{}' : '') };
  });
  return {
    text: written.text,
    ...(reasoning && { reasoning }),
    calls,
    finish,
    model: info.ref,
    ...((native !== undefined || reasoning || calls.length > 0) && { replay }),
    ...(usage && { usage: priced(usage, info) }),
  };
}

function priced(usage: Usage, { price }: ModelInfo): Usage {
  if (usage.cost !== undefined || !price) return usage;
  const { input, cached, output } = usage;
  const perMillion =
    (input - cached) * price.input + cached * (price.cached ?? price.input) + output * price.output;
  return { ...usage, cost: perMillion / 1e6, costIsEstimate: true };
}
