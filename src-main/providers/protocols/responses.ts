import { _iterSSEMessages as decodeEvents } from 'openai/core/streaming';
import type {
  Response as Reply,
  ResponseCreateParamsStreaming,
  ResponseFunctionToolCall,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
  ResponseStreamEvent,
  ResponseUsage,
} from 'openai/resources/responses/responses';
import type { Usage } from '#shared/records/index.ts';
import type { Draft, DraftCall } from '../draft.ts';
import { declined, Refusal } from '../failures.ts';
import { dataUrl, type OutgoingCall, type OutgoingMessage, type OutgoingReply } from '../outgoing.ts';
import { readEvents } from './events.ts';
import type { Wire } from './wire.ts';

/** A reply's items in order. A call's arguments are stored once, with the call. */
type Item = ResponseReasoningItem | ResponseOutputMessage | ResponseFunctionToolCall;

const DOLLARS_PER_TICK = 1e-10;

export const wire: Wire = {
  path: 'responses',
  optional: ['reasoning', 'include', 'max_output_tokens', 'service_tier', 'prompt_cache_key'],

  body({ info, endpoint, quirks, effort, ...request }): ResponseCreateParamsStreaming {
    const tools = request.tools.map((tool) => ({ type: 'function' as const, ...tool, strict: false }));
    return {
      model: info.id,
      stream: true,
      store: false,
      include: ['reasoning.encrypted_content'],
      reasoning: effort && (effort === 'off' ? { effort: 'none' } : { effort, summary: 'auto' }),
      max_output_tokens: endpoint.codexHome ? undefined : request.outputLimit,
      service_tier: request.fast ? 'priority' : undefined,
      prompt_cache_key: quirks.cacheField && request.cacheKey,
      tools: tools.length > 0 ? tools : undefined,
      // Codex refuses a request without instructions.
      instructions: request.system || 'Answer the user.',
      input: request.messages.flatMap(itemsOf),
    };
  },

  async read(body, draft) {
    const items: Item[] = [];
    const calls = new Map<number, DraftCall>();
    const callAt = (index: number, { call_id, name }: ResponseFunctionToolCall): DraftCall => {
      const call = calls.get(index) ?? draft.startCall({ id: call_id, name, arguments: '' });
      calls.set(index, call);
      return call;
    };

    const keep = (item: ResponseOutputItem, index: number): void => {
      if (item.type === 'function_call') {
        callAt(index, item).arguments = item.arguments;
        items.push({ ...item, arguments: '' });
      } else if (item.type === 'message' || (item.type === 'reasoning' && item.encrypted_content))
        items.push(item);
    };
    // A gateway may stream no pieces, or send the reply in place of a stream.
    const end = (reply: Reply): void => {
      if (items.length === 0) reply.output?.forEach(keep);
      if (!draft.text) draft.add('text', textIn(items));
      finish(reply, draft);
    };

    await readEvents<ResponseStreamEvent | Reply>(body, decodeEvents, (event) => {
      if (!('type' in event)) {
        if (event.output) end(event);
      } else if (event.type === 'response.output_text.delta' || event.type === 'response.refusal.delta')
        draft.add('text', event.delta);
      else if (
        event.type === 'response.reasoning_summary_text.delta' ||
        event.type === 'response.reasoning_text.delta'
      )
        draft.add('reasoning', event.delta);
      else if (event.type === 'response.reasoning_summary_part.added' && draft.reasoning)
        draft.add('reasoning', '\n\n');
      else if (event.type === 'response.function_call_arguments.delta') {
        const call = calls.get(event.output_index);
        if (call) call.arguments += event.delta;
      } else if (event.type === 'response.output_item.added') {
        if (event.item.type === 'function_call') callAt(event.output_index, event.item);
        else if (event.item.type === 'message' && draft.text) draft.add('text', '\n\n');
      } else if (event.type === 'response.output_item.done') keep(event.item, event.output_index);
      else if (event.type === 'response.completed' || event.type === 'response.incomplete')
        end(event.response);
      else if (event.type === 'response.failed') throw new Refusal(event.response.error);
      else if (event.type === 'error') throw new Refusal(event);
    });
    // The items of a reply that was cut off are incomplete, and the server would not take them back.
    if (draft.finish === 'stop' && items.length > 0) draft.native = items;
  },
};

function textIn(items: Item[]): string {
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
  return parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('\n\n');
}

function finish({ status, incomplete_details, usage }: Reply, draft: Draft): void {
  if (usage) draft.usage = usageOf(usage);
  if (incomplete_details?.reason === 'content_filter') throw declined('its content filter stopped the reply');
  draft.finish = status === 'incomplete' ? 'length' : 'stop';
}

function usageOf(usage: Partial<ResponseUsage> & { cost_in_usd_ticks?: number }): Usage {
  const ticks = usage.cost_in_usd_ticks;
  return {
    input: usage.input_tokens ?? 0,
    cached: usage.input_tokens_details?.cached_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    reasoning: usage.output_tokens_details?.reasoning_tokens ?? 0,
    ...(typeof ticks === 'number' && { cost: ticks * DOLLARS_PER_TICK }),
  };
}

function itemsOf(message: OutgoingMessage): ResponseInputItem | ResponseInputItem[] {
  if (message.role === 'assistant') return replyItems(message);
  const images = (message.images ?? []).map(
    (image) => ({ type: 'input_image', image_url: dataUrl(image), detail: 'auto' }) as const,
  );
  const content = [{ type: 'input_text', text: message.text } as const, ...images];
  if (message.role === 'user') return { role: 'user', content };
  const output = images.length > 0 ? content : message.text;
  return { type: 'function_call_output', call_id: message.call, output };
}

function replyItems({ text, calls, native }: OutgoingReply): ResponseInputItem[] {
  const unsent = [...calls];
  const stored = native as Item[] | undefined;
  const items = stored?.flatMap((item): ResponseInputItem | [] => {
    if (item.type !== 'function_call') return item;
    const call = unsent.shift();
    return call ? { ...item, ...callItem(call) } : [];
  });
  const plain: ResponseInputItem[] = text ? [{ role: 'assistant', content: text }] : [];
  return [...(items ?? plain), ...unsent.map(callItem)];
}

function callItem({ id, name, arguments: text }: OutgoingCall): ResponseFunctionToolCall {
  return { type: 'function_call', call_id: id, name, arguments: text };
}
