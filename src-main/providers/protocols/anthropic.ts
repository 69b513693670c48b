import { Stream } from '@anthropic-ai/sdk/core/streaming';
import type {
  Base64ImageSource,
  ContentBlockParam,
  ImageBlockParam,
  Message,
  MessageCreateParamsStreaming,
  MessageDeltaUsage,
  MessageParam,
  RawContentBlockDelta,
  RawContentBlockStartEvent,
  RawMessageStreamEvent,
  StopReason,
  TextBlockParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Usage } from '#shared/records/index.ts';
import type { Draft } from '../draft.ts';
import { declined, Refusal } from '../failures.ts';
import type { ImageData } from '../model.ts';
import type { Outgoing, OutgoingCall, OutgoingMessage, OutgoingReply } from '../outgoing.ts';
import { readEvents } from './events.ts';
import type { Wire } from './wire.ts';

/** A reply's blocks in order. A call only has its place marked, since it is stored with the message. */
type Block =
  Extract<ContentBlockParam, { type: 'text' | 'thinking' | 'redacted_thinking' }> | { type: 'call' };

const CACHED = { type: 'ephemeral' } as const;
const DEFAULT_OUTPUT = 8192;
const BUDGETS = { low: 2048, medium: 8192, high: 24_576 };
const LEAST_BUDGET = 1024;
/** Claude before 4.6 and other makers' models take a budget of tokens in place of an effort. */
const BUDGETED = /^(?!.*claude)|claude-3|claude-[a-z]+-4(?:-[015])?(?:-\d{8})?$/;

export const wire: Wire = {
  path: 'messages',
  optional: ['cache_control', 'output_config', 'speed', 'thinking'],
  bindsReasoning: (model) => !BUDGETED.test(model),
  headers: ({ fast }): Record<string, string> => (fast ? { 'anthropic-beta': 'fast-mode-2026-02-01' } : {}),

  body(request): MessageCreateParamsStreaming {
    const { info, system, outputLimit = DEFAULT_OUTPUT } = request;
    const tools = request.tools.map(({ parameters, ...tool }) => ({
      ...tool,
      input_schema: parameters as Tool.InputSchema,
    }));
    return {
      model: info.id,
      stream: true,
      max_tokens: outputLimit,
      ...thinkingOf(request, outputLimit),
      speed: request.fast ? 'fast' : undefined,
      cache_control: CACHED,
      tools: tools.length > 0 ? tools : undefined,
      // A mark of its own keeps the tools and the system prompt cached when the messages are compacted.
      system: system ? [{ type: 'text', text: system, cache_control: CACHED }] : undefined,
      messages: messagesOf(request.messages),
    };
  },

  async read(body, draft) {
    const blocks: Block[] = [];
    const usage: Partial<MessageDeltaUsage> = {};
    const count = (reported?: Partial<MessageDeltaUsage>): void => {
      if (!reported) return;
      Object.assign(usage, Object.fromEntries(Object.entries(reported).filter(([, amount]) => amount)));
      draft.usage = usageOf(usage);
    };
    await readEvents<RawMessageStreamEvent | Message>(body, Stream.rawEvents.bind(Stream), (event) => {
      if (event.type === 'message_start') count(event.message.usage);
      else if (event.type === 'content_block_start') blocks.push(startBlock(event.content_block, draft));
      else if (event.type === 'content_block_delta') extendBlock(blocks.at(-1), event.delta, draft);
      else if (event.type === 'message_delta') {
        count(event.usage);
        draft.finish = finishOf(event.delta.stop_reason);
      } else if (event.type === 'message') {
        count(event.usage);
        blocks.push(...event.content.map((block) => startBlock(block, draft, true)));
        draft.finish = finishOf(event.stop_reason);
      }
    });

    const whole = blocks.filter((block) => isWhole(block));
    if (whole.some(({ type }) => type.endsWith('thinking'))) draft.native = whole;
  },
};

function usageOf(usage: Partial<MessageDeltaUsage>): Usage {
  const cached = usage.cache_read_input_tokens ?? 0;
  return {
    input: (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + cached,
    cached,
    output: usage.output_tokens ?? 0,
    reasoning: usage.output_tokens_details?.thinking_tokens ?? 0,
  };
}

function thinkingOf({ effort, info }: Outgoing, limit: number): Partial<MessageCreateParamsStreaming> {
  if (!effort) return {};
  if (effort === 'off') return { thinking: { type: 'disabled' } };
  if (!BUDGETED.test(info.id))
    return { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort } };
  const budget = Math.min(BUDGETS[effort], Math.floor(limit / 2));
  return budget < LEAST_BUDGET ? {} : { thinking: { type: 'enabled', budget_tokens: budget } };
}

/** In a stream, a call starts with an empty input, and its real one follows in pieces. */
function startBlock(block: RawContentBlockStartEvent['content_block'], draft: Draft, whole = false): Block {
  if (block.type === 'tool_use') {
    draft.startCall({ id: block.id, name: block.name, arguments: whole ? JSON.stringify(block.input) : '' });
    return { type: 'call' };
  }
  if (block.type === 'thinking') draft.add('reasoning', block.thinking);
  if (block.type === 'thinking' || block.type === 'redacted_thinking') return block;
  const text = (block.type === 'text' && block.text) || '';
  draft.add('text', text);
  return { type: 'text', text };
}

function extendBlock(block: Block | undefined, delta: RawContentBlockDelta, draft: Draft): void {
  const call = draft.calls.at(-1);
  if (delta.type === 'input_json_delta' && call) call.arguments += delta.partial_json;
  else if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
  else if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
    block.thinking += delta.thinking;
    draft.add('reasoning', delta.thinking);
  } else if (delta.type === 'text_delta' && block?.type === 'text') {
    block.text += delta.text;
    draft.add('text', delta.text);
  }
}

/** The server takes back neither blank text nor thinking that it did not get to sign. */
function isWhole(block: Block): boolean {
  if (block.type === 'text') return block.text.trim() !== '';
  return block.type !== 'thinking' || !!block.signature;
}

function finishOf(reason: StopReason | null): Draft['finish'] {
  if (reason === 'model_context_window_exceeded') throw new Refusal(reason);
  if (reason === 'refusal') throw declined('the model declined to go on');
  return reason === 'max_tokens' ? 'length' : 'stop';
}

function messagesOf(messages: OutgoingMessage[]): MessageParam[] {
  const sent: { role: 'user' | 'assistant'; content: ContentBlockParam[] }[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'assistant') sent.push({ role: 'assistant', content: replyBlocks(message) });
    else if (message.role === 'user') sent.push({ role: 'user', content: contentOf(message) });
    else {
      // The results of one reply share a message.
      if (messages[index - 1]?.role !== 'tool') sent.push({ role: 'user', content: [] });
      sent.at(-1)?.content.push({
        type: 'tool_result',
        tool_use_id: message.call,
        content: contentOf(message),
        is_error: (message.failed && !message.images?.length) || undefined,
      });
    }
  }
  return sent;
}

function contentOf(message: { text: string; images?: ImageData[] }): (ImageBlockParam | TextBlockParam)[] {
  const images = (message.images ?? []).map(({ mime, base64 }): ImageBlockParam => ({
    type: 'image',
    source: { type: 'base64', media_type: mime as Base64ImageSource['media_type'], data: base64 },
  }));
  return [...images, { type: 'text', text: message.text }];
}

function replyBlocks({ text, calls, native }: OutgoingReply): ContentBlockParam[] {
  const unsent = [...calls];
  const stored = (native as Block[] | undefined) ?? (text ? [{ type: 'text', text }] : []);
  const blocks = stored.flatMap((block) =>
    block.type === 'call' ? unsent.splice(0, 1).map(toolUse) : block,
  );
  return [...blocks, ...unsent.map(toolUse)];
}

function toolUse({ id, name, input }: OutgoingCall): ContentBlockParam {
  return { type: 'tool_use', id, name, input };
}
