import * as z from 'zod';
import { hashOf } from '../../src-main/core/ids.ts';
import { HOLD, serverEvent, toolName, toolSchema, type Dialect, type SeenMessage } from './dialect.ts';

const cache = z.strictObject({ type: z.literal('ephemeral') }).optional();
const id = z.string().regex(/^[\w-]{1,64}$/);
const text = z.strictObject({ type: z.literal('text'), text: z.string().regex(/\S/), cache_control: cache });
const image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    data: z.string().max(5 * 1024 * 1024),
  }),
});
const result = z
  .strictObject({
    type: z.literal('tool_result'),
    tool_use_id: id,
    content: z.array(z.union([text, image])),
    is_error: z.boolean().optional(),
  })
  .refine(({ is_error, content }) => !is_error || content.every(({ type }) => type === 'text'));
const use = z.strictObject({ type: z.literal('tool_use'), id, name: toolName, input: z.looseObject({}) });
const thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() });

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('user'), content: z.array(z.union([text, image, result])).min(1) }),
  z.strictObject({ role: z.literal('assistant'), content: z.array(z.union([text, use, thinking])).min(1) }),
]);

const request = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  max_tokens: z.int().positive(),
  thinking: z
    .union([
      z.strictObject({ type: z.literal('disabled') }),
      z.strictObject({ type: z.literal('adaptive'), display: z.literal('summarized').optional() }),
      z.strictObject({ type: z.literal('enabled'), budget_tokens: z.int().min(1024) }),
    ])
    .optional(),
  output_config: z.strictObject({ effort: z.enum(['low', 'medium', 'high']) }).optional(),
  speed: z.literal('fast').optional(),
  cache_control: cache,
  tools: z
    .array(z.strictObject({ name: toolName, description: z.string(), input_schema: toolSchema }))
    .optional(),
  system: z.array(text).optional(),
  messages: z.array(message),
});

/** Thinking is bound to the system prompt, the tools and every message before it. */
function signatureOf(
  { system, tools, messages }: z.infer<typeof request>,
  position: number,
  thought: string,
): string {
  return hashOf(JSON.stringify([system, tools, messages.slice(0, position), thought]));
}

function contentOf(blocks: z.infer<typeof message>['content']): Pick<SeenMessage, 'text' | 'images'> {
  const images = blocks.flatMap((block) =>
    block.type === 'image' ? `data:${block.source.media_type};base64,${block.source.data}` : [],
  );
  return { text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''), images };
}

function seen({ role, content }: z.infer<typeof message>): SeenMessage[] {
  if (role === 'assistant') {
    const calls = content.filter((block) => block.type === 'tool_use');
    const reasoning = content.find((block) => block.type === 'thinking')?.thinking;
    return [{ role, ...contentOf(content), calls, reasoning }];
  }
  const results = content
    .filter((block) => block.type === 'tool_result')
    .map((block): SeenMessage => ({ role: 'tool', call: block.tool_use_id, ...contentOf(block.content) }));
  return results.length === content.length ? results : [...results, { role, ...contentOf(content) }];
}

function event(type: string, fields: object = {}): string {
  return serverEvent({ type, ...fields }, type);
}

export const anthropic: Dialect = {
  base: '/v1',
  path: '/messages',
  contentType: 'text/event-stream',
  listings: { '/v1/models': { data: [{ id: 'scripted', type: 'model' }], has_more: false } },

  read(body, headers) {
    if (!headers['anthropic-version']) throw new Error('The anthropic-version header is required.');
    const parsed = request.parse(body);
    for (const [position, { content }] of parsed.messages.entries())
      for (const block of content)
        if (block.type === 'thinking' && block.signature !== signatureOf(parsed, position, block.thinking))
          throw new Error(`messages.${position}: this block is bound to a different conversation.`);
    return {
      system: contentOf(parsed.system ?? []).text,
      messages: parsed.messages.flatMap(seen),
      tools: parsed.tools?.map(({ name }) => name) ?? [],
    };
  },

  *frames({ reasoning, text: pieces, calls, cutOff, usage }, body) {
    let blocks = 0;
    function* block(content_block: object, deltas: object[]): Generator<string> {
      const index = blocks++;
      yield event('content_block_start', { index, content_block });
      for (const delta of deltas) yield event('content_block_delta', { index, delta });
      yield event('content_block_stop', { index });
    }

    const input = { input_tokens: usage.input - usage.cached, cache_read_input_tokens: usage.cached };
    yield event('message_start', { message: { role: 'assistant', usage: { ...input, output_tokens: 1 } } });
    yield event('ping');
    if (reasoning.length > 0) {
      const parsed = request.parse(body);
      const signature = signatureOf(parsed, parsed.messages.length, reasoning.join(''));
      yield* block({ type: 'thinking', thinking: '', signature: '' }, [
        ...reasoning.map((piece) => ({ type: 'thinking_delta', thinking: piece })),
        { type: 'signature_delta', signature },
      ]);
    }
    if (pieces.length > 0)
      yield* block(
        { type: 'text', text: '' },
        pieces.map((piece) => ({ type: 'text_delta', text: piece })),
      );
    yield HOLD;
    for (const call of calls)
      yield* block(
        { type: 'tool_use', id: call.id, name: call.name, input: {} },
        call.pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      );
    yield event('message_delta', {
      delta: { stop_reason: cutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: {
        input_tokens: null,
        output_tokens: usage.output,
        output_tokens_details: { thinking_tokens: usage.reasoning },
      },
    });
    yield event('message_stop');
  },
};
