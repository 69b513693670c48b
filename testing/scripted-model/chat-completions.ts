import * as z from 'zod';
import {
  functionTool,
  HOLD,
  parseArguments,
  serverEvent,
  toolName,
  type Answer,
  type Dialect,
  type SeenMessage,
} from './dialect.ts';

const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string().min(1) }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({ url: z.string().startsWith('data:image/') }),
  }),
]);

const call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({ name: toolName, arguments: z.string() }),
});

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string(), z.array(part)]) }),
  z.strictObject({
    role: z.literal('assistant'),
    content: z.string().nullable(),
    reasoning_content: z.string().optional(),
    tool_calls: z.array(call).min(1).optional(),
  }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
]);

const request = z.looseObject({
  model: z.string(),
  messages: z.array(message),
  tools: z.array(functionTool).min(1).optional(),
  store: z.never().optional(),
});

function seen(sent: z.infer<typeof message>): SeenMessage[] {
  if (sent.role === 'system') return [];
  if (sent.role === 'tool') return [{ role: 'tool', text: sent.content, call: sent.tool_call_id }];
  if (sent.role === 'assistant') {
    const calls = sent.tool_calls?.map(({ id, function: { name, arguments: text } }) => ({
      id,
      name,
      input: parseArguments(text),
    }));
    return [{ role: 'assistant', text: sent.content ?? '', calls, reasoning: sent.reasoning_content }];
  }
  if (typeof sent.content === 'string') return [{ role: 'user', text: sent.content }];
  const text = sent.content.flatMap((each) => (each.type === 'text' ? each.text : [])).join('\n');
  const images = sent.content.flatMap((each) => (each.type === 'image_url' ? each.image_url.url : []));
  return [{ role: 'user', text, images }];
}

function ending({ cutOff, calls, usage }: Answer): { finish_reason: string; usage: unknown } {
  return {
    finish_reason: cutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop',
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
      completion_tokens_details: { reasoning_tokens: usage.reasoning },
      total_tokens: usage.input + usage.output,
      cost: usage.cost,
    },
  };
}

function chunk(fields: object): string {
  return serverEvent({ id: 'scripted', object: 'chat.completion.chunk', model: 'scripted', ...fields });
}

function delta(fields: object, finish_reason: string | null = null): string {
  return chunk({ choices: [{ index: 0, delta: fields, finish_reason }] });
}

export const chatCompletions: Dialect = {
  base: '/v1',
  path: '/chat/completions',
  contentType: 'text/event-stream',
  listings: { '/v1/models': { object: 'list', data: [{ id: 'scripted', object: 'model' }] } },

  read(body) {
    const { messages, tools = [] } = request.parse(body);
    return {
      system: messages[0]?.role === 'system' ? messages[0].content : '',
      messages: messages.flatMap(seen),
      tools: tools.map((tool) => tool.function.name),
    };
  },

  *frames(answer) {
    yield delta({ role: 'assistant', content: '' });
    for (const piece of answer.reasoning) yield delta({ reasoning_content: piece });
    for (const piece of answer.text) yield delta({ content: piece });
    yield HOLD;
    for (const [index, { id, name, pieces }] of answer.calls.entries()) {
      yield delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
      for (const piece of pieces) yield delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    const { finish_reason, usage } = ending(answer);
    yield delta({}, finish_reason);
    yield chunk({ choices: [], usage });
    yield 'data: [DONE]\n\n';
  },

  whole(answer) {
    const { finish_reason, usage } = ending(answer);
    const tool_calls = answer.calls.map(({ id, name, pieces }) => ({
      id,
      type: 'function',
      function: { name, arguments: pieces.join('') },
    }));
    const reply = { role: 'assistant', content: answer.text.join(''), tool_calls };
    return { choices: [{ index: 0, message: reply, finish_reason }], usage };
  },
};
