import * as z from 'zod';
import { parseJson } from '../../src-main/providers/json.ts';
import { functionTool, HOLD, toolName, type Dialect, type SeenMessage } from './dialect.ts';

const DEFAULT_WINDOW = 4096;

const call = z.strictObject({
  id: z.string(),
  function: z.strictObject({ name: toolName, arguments: z.looseObject({}) }),
});

const message = z.strictObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string(),
  thinking: z.string().optional(),
  images: z.array(z.base64()).optional(),
  tool_calls: z.array(call).optional(),
  tool_name: z.string().optional(),
  tool_call_id: z.string().optional(),
});

const request = z.strictObject({
  model: z.string(),
  stream: z.boolean().optional(),
  think: z.union([z.boolean(), z.enum(['low', 'medium', 'high'])]).optional(),
  truncate: z.boolean().optional(),
  shift: z.boolean().optional(),
  options: z.strictObject({ num_ctx: z.int().optional(), num_predict: z.int().optional() }).optional(),
  tools: z.array(functionTool).optional(),
  messages: z.array(message),
});

function seen({
  role,
  content,
  thinking,
  images,
  tool_calls,
  tool_call_id,
}: z.infer<typeof message>): SeenMessage[] {
  if (role === 'system') return [];
  const calls = tool_calls?.map(({ id, function: { name, arguments: input } }) => ({ id, name, input }));
  const urls = images?.map((base64) => `data:image/png;base64,${base64}`);
  return [{ role, text: content, reasoning: thinking, images: urls, calls, call: tool_call_id }];
}

function line(fields: object, ending: object = { done: false }): string {
  return `${JSON.stringify({ message: { role: 'assistant', content: '', ...fields }, ...ending })}\n`;
}

export const ollama: Dialect = {
  base: '',
  path: '/api/chat',
  contentType: 'application/x-ndjson',
  listings: {
    '/api/tags': { models: [{ name: 'scripted', size: 1_000_000_000 }] },
    '/api/show': {
      capabilities: ['completion', 'tools', 'vision', 'thinking'],
      model_info: { 'general.architecture': 'llama', 'llama.context_length': 131_072 },
    },
  },

  read(body) {
    const { messages, tools = [], options, truncate = true } = request.parse(body);
    const tokens = messages.reduce((sum, { content }) => sum + content.length / 4, 0);
    const fits = tokens <= (options?.num_ctx ?? DEFAULT_WINDOW);
    if (!fits && !truncate) throw new Error('the input length exceeds the context length');
    return {
      system: messages[0]?.role === 'system' ? messages[0].content : '',
      // Like the real server, it drops what does not fit and says nothing.
      messages: (fits ? messages : messages.slice(-1)).flatMap(seen),
      tools: tools.map((tool) => tool.function.name),
    };
  },

  *frames({ reasoning, text, calls, cutOff, usage }) {
    for (const thinking of reasoning) yield line({ thinking });
    for (const content of text) yield line({ content });
    yield HOLD;
    for (const { id, name, pieces } of calls) {
      // Ollama parses calls itself, and drops one that is not whole.
      const input = parseJson(pieces.join('') || '{}');
      if (input) yield line({ tool_calls: [{ id, function: { name, arguments: input } }] });
    }
    const counts = { prompt_eval_count: usage.input, eval_count: usage.output };
    yield line({}, { done: true, done_reason: cutOff ? 'length' : 'stop', ...counts });
  },
};
