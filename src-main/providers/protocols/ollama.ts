import { Readable } from 'node:stream';
import { Stream } from 'openai/core/streaming';
import { Refusal } from '../failures.ts';
import { withImagesAfterResults, type Outgoing, type OutgoingMessage } from '../outgoing.ts';
import { ThinkTags } from '../think-tags.ts';
import type { Bytes } from '../transport.ts';
import type { Wire } from './wire.ts';

interface Line {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** The native API, because only it can set the window. Left alone, Ollama cuts a long prompt in silence. */
export const wire: Wire = {
  path: 'api/chat',
  textCalls: true,
  optional: ['think'],

  body(request) {
    const { info, system, tools } = request;
    const messages = withImagesAfterResults(request.messages).map(messageOf);
    return {
      model: info.id,
      stream: true,
      think: thinkOf(request),
      truncate: false,
      shift: false,
      options: { num_ctx: info.contextWindow, num_predict: request.outputLimit },
      tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    };
  },

  async read(body, draft) {
    const tags = new ThinkTags((type, text) => draft.add(type, text));
    for await (const { message, ...line } of linesOf<Line>(body)) {
      draft.add('reasoning', message?.thinking);
      tags.push(message?.content ?? '');
      for (const { id, function: call } of message?.tool_calls ?? [])
        draft.startCall({ id, name: call.name, arguments: JSON.stringify(call.arguments ?? {}) });
      if (!line.done) continue;
      draft.finish = line.done_reason === 'length' ? 'length' : 'stop';
      draft.usage = {
        input: line.prompt_eval_count ?? 0,
        cached: 0,
        output: line.eval_count ?? 0,
        reasoning: 0,
      };
    }
    tags.end();
  },
};

/** Ollama streams a JSON object a line, and reports a late failure as one more line. */
export async function* linesOf<Item extends object>(body: Bytes): AsyncGenerator<Item> {
  for await (const line of Stream.fromReadableStream<Item & { error?: unknown }>(
    Readable.toWeb(Readable.from(body)) as ReadableStream,
    new AbortController(),
  )) {
    if (line.error) throw new Refusal(line);
    yield line as Item;
  }
}

/** A model with one level of thinking takes only on or off. */
function thinkOf({ effort, info }: Outgoing): boolean | string | undefined {
  if (!effort) return undefined;
  return effort !== 'off' && (info.id.includes('gpt-oss') ? effort : true);
}

function messageOf(message: OutgoingMessage): object {
  const { role, text: content } = message;
  if (role === 'tool') return { role, content, tool_name: message.name, tool_call_id: message.call };
  if (role === 'user') return { role, content, images: message.images?.map(({ base64 }) => base64) };
  const calls = message.calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  return { role, content, thinking: message.reasoning, tool_calls: calls.length > 0 ? calls : undefined };
}
