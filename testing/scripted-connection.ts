import { onTestFinished } from 'vitest';
import type { ModelInfo } from '#shared/models.ts';
import { nodeFetcher, type Fetcher } from '../src-main/core/http.ts';
import { connectModel } from '../src-main/providers/connect.ts';
import type { Message, Model, ModelReply, ModelRequest, StreamEvent } from '../src-main/providers/model.ts';
import type { Endpoint, Protocol } from '../src-main/providers/presets.ts';
import { startScriptedModel, type ScriptedModel } from './scripted-model.ts';

export const KEY = 'sk-made-up-0123456789';

export const TOOLS = ['read_file', 'write_file'].map((name) => ({
  name,
  description: `Runs ${name}.`,
  parameters: {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    properties: { path: { type: 'string' }, content: { type: 'string' }, limit: { type: 'integer' } },
  },
}));

interface ConnectionOptions {
  endpoint?: Partial<Endpoint>;
  info?: Partial<ModelInfo>;
  stallMs?: number;
  /** Stands between the model and the server. */
  fetcher?: Fetcher;
}

interface ScriptedConnection {
  server: ScriptedModel;
  endpoint: Endpoint;
  model: Model;
  events: StreamEvent[];
  /** The chat so far. */
  messages: Message[];
  /** Sends the chat, and adds the reply and a result for each of its calls. */
  ask(patch?: Partial<ModelRequest>, signal?: AbortSignal): Promise<ModelReply>;
}

/** A real connection to a scripted server, without an engine. */
export async function connectScripted(
  protocol: Protocol,
  { stallMs, fetcher = nodeFetcher, ...options }: ConnectionOptions = {},
): Promise<ScriptedConnection> {
  const server = await startScriptedModel({ protocol });
  onTestFinished(() => server.close());
  const endpoint = {
    id: 'mock',
    name: 'Mock',
    protocol,
    baseUrl: server.url,
    apiKey: KEY,
    ...options.endpoint,
  };
  const info: ModelInfo = {
    ref: 'mock:scripted',
    provider: 'mock',
    id: 'scripted',
    name: 'Scripted',
    contextWindow: 128_000,
    maxOutput: 16_000,
    tools: true,
    streaming: true,
    efforts: ['off', 'low', 'medium', 'high'],
    fast: false,
    ...options.info,
  };
  const model = connectModel(endpoint, info, fetcher, { stallMs, firstDelayMs: 0 });
  const events: StreamEvent[] = [];
  const messages: Message[] = [{ role: 'user', text: 'Hello.' }];

  async function ask(
    patch: Partial<ModelRequest> = {},
    signal = new AbortController().signal,
  ): Promise<ModelReply> {
    const request: ModelRequest = {
      system: 'Be brief.',
      messages,
      tools: TOOLS,
      effort: 'medium',
      fast: false,
      cacheKey: 'chat-1',
      ...patch,
    };
    const reply = await model.reply(request, signal, (event) => events.push(event));
    // A reply passes through the chat's log before it is sent again.
    messages.push({ role: 'assistant', ...(JSON.parse(JSON.stringify(reply)) as ModelReply) });
    for (const { id, name } of reply.calls)
      messages.push({ role: 'tool', call: id, name, text: `Ran ${name}.`, failed: false });
    if (reply.calls.length === 0) messages.push({ role: 'user', text: 'Go on.' });
    return reply;
  }

  return { server, endpoint, model, events, messages, ask };
}
