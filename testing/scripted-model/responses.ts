import * as z from 'zod';
import {
  HOLD,
  parseArguments,
  serverEvent,
  toolName,
  toolSchema,
  type Dialect,
  type SeenMessage,
} from './dialect.ts';

const parts = z.union([
  z.string(),
  z.array(
    z.union([
      z.strictObject({ type: z.literal('input_text'), text: z.string() }),
      z.strictObject({ type: z.literal('input_image'), image_url: z.string(), detail: z.string() }),
    ]),
  ),
]);
const call_id = z.string().min(1).max(64);
const done = z.literal('completed').optional();

const item = z.union([
  z.strictObject({ type: z.undefined().optional(), role: z.enum(['user', 'assistant']), content: parts }),
  z.strictObject({
    type: z.literal('message'),
    id: z.string(),
    role: z.literal('assistant'),
    status: done,
    phase: z.string(),
    content: z.array(z.strictObject({ type: z.literal('output_text'), text: z.string() })),
  }),
  // Nothing is stored, so reasoning that comes back without its content cannot be found.
  z.strictObject({
    type: z.literal('reasoning'),
    id: z.string(),
    summary: z.array(z.strictObject({ type: z.literal('summary_text'), text: z.string() })),
    encrypted_content: z.string(),
  }),
  z.strictObject({
    type: z.literal('function_call'),
    id: z.string().optional(),
    status: done,
    call_id,
    name: toolName,
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal('function_call_output'), call_id, output: parts }),
]);

const request = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  reasoning: z
    .strictObject({
      effort: z.enum(['none', 'low', 'medium', 'high']),
      summary: z.literal('auto').optional(),
    })
    .optional(),
  max_output_tokens: z.int().min(16).optional(),
  service_tier: z.literal('priority').optional(),
  prompt_cache_key: z.string().max(64).optional(),
  tools: z
    .array(
      z.strictObject({
        type: z.literal('function'),
        name: toolName,
        description: z.string(),
        parameters: toolSchema,
        strict: z.literal(false),
      }),
    )
    .optional(),
  instructions: z.string().min(1),
  input: z.array(item),
});

function contentOf(content: z.infer<typeof parts>): Pick<SeenMessage, 'text' | 'images'> {
  if (typeof content === 'string') return { text: content };
  const images = content.flatMap((part) => (part.type === 'input_image' ? part.image_url : []));
  return { text: content.map((part) => (part.type === 'input_text' ? part.text : '')).join(''), images };
}

function seen(items: z.infer<typeof item>[]): SeenMessage[] {
  const messages: SeenMessage[] = [];
  const reply = (): SeenMessage => {
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '' });
    return messages.at(-1) as SeenMessage;
  };
  for (const each of items) {
    if (each.type === 'function_call_output')
      messages.push({ role: 'tool', call: each.call_id, ...contentOf(each.output) });
    else if (each.type === 'function_call')
      (reply().calls ??= []).push({
        id: each.call_id,
        name: each.name,
        input: parseArguments(each.arguments),
      });
    else if (each.type === 'reasoning') reply().reasoning = each.summary[0]?.text;
    else if (each.type === 'message') reply().text += each.content[0]?.text ?? '';
    else messages.push({ role: each.role, ...contentOf(each.content) });
  }
  return messages;
}

function event(name: string, fields: object): string {
  return serverEvent({ type: `response.${name}`, ...fields }, `response.${name}`);
}

export const responses: Dialect = {
  base: '/v1',
  path: '/responses',
  contentType: 'text/event-stream',
  listings: { '/v1/models': { data: [{ id: 'scripted' }], models: [{ slug: 'scripted' }] } },

  read(body, headers) {
    const { instructions, input, tools = [], max_output_tokens } = request.parse(body);
    if (headers['chatgpt-account-id'] && max_output_tokens) throw new Error('Codex takes no output limit.');
    return { system: instructions, messages: seen(input), tools: tools.map(({ name }) => name) };
  },

  *frames({ reasoning, text, calls, cutOff, usage }, body) {
    let items = 0;
    function* output(start: object, name: string, pieces: string[], whole: object): Generator<string> {
      const output_index = items++;
      yield event('output_item.added', { output_index, item: start });
      for (const delta of pieces) yield event(`${name}.delta`, { output_index, delta });
      yield event('output_item.done', { output_index, item: { ...start, ...whole } });
    }

    const status = cutOff ? 'incomplete' : 'completed';
    yield event('created', { response: { status: 'in_progress' } });
    if (reasoning.length > 0)
      yield* output({ type: 'reasoning', id: 'rs_1' }, 'reasoning_summary_text', reasoning, {
        summary: [{ type: 'summary_text', text: reasoning.join('') }],
        encrypted_content: request.parse(body).include && 'sealed',
      });
    if (text.length > 0)
      yield* output({ type: 'message', id: 'msg_1', role: 'assistant' }, 'output_text', text, {
        status,
        phase: calls.length > 0 ? 'commentary' : 'final_answer',
        content: [{ type: 'output_text', text: text.join('') }],
      });
    yield HOLD;
    for (const { id, name, pieces } of calls) {
      const start = { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: '' };
      yield* output(start, 'function_call_arguments', pieces, { status, arguments: pieces.join('') });
    }
    yield event(status, {
      response: {
        id: 'resp_1',
        status,
        incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
        usage: {
          input_tokens: usage.input,
          input_tokens_details: { cached_tokens: usage.cached },
          output_tokens: usage.output,
          output_tokens_details: { reasoning_tokens: usage.reasoning },
          total_tokens: usage.input + usage.output,
          cost_in_usd_ticks: usage.cost && usage.cost * 1e10,
        },
      },
    });
  },
};
