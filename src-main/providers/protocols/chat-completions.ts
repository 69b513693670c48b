import type { Effort } from '#shared/options.ts';
import {
  dataUrl,
  withImagesAfterResults,
  type Outgoing,
  type OutgoingMessage,
  type OutgoingReply,
} from '../outgoing.ts';
import type { Quirks } from '../presets.ts';
import { readCompletion, type Thought } from './chat-completions-reader.ts';
import type { Wire } from './wire.ts';

/** Gemini takes this in place of a signature for a call that it did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

export const wire: Wire = {
  path: 'chat/completions',
  textCalls: true,
  optional: [
    'stream_options',
    'max_tokens',
    'max_completion_tokens',
    'reasoning_effort',
    'reasoning',
    'enable_thinking',
    'extra_body',
    'service_tier',
    'prompt_cache_key',
  ],
  read: readCompletion,

  body(request) {
    const { info, quirks, tools, effort } = request;
    return {
      model: info.id,
      stream: info.streaming,
      stream_options: info.streaming && !quirks.usageUnasked ? { include_usage: true } : undefined,
      [quirks.limitField ?? 'max_tokens']: request.outputLimit,
      ...(effort && effortFields(effort, quirks, info.id)),
      service_tier: request.fast ? 'priority' : undefined,
      ...(quirks.cacheField && { [quirks.cacheField]: request.cacheKey }),
      cache_control: quirks.cacheControl && info.id.includes('claude') ? { type: 'ephemeral' } : undefined,
      tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      messages: messagesOf(request),
    };
  },
};

function effortFields(effort: Effort, quirks: Quirks, model: string): object {
  const on = effort !== 'off';
  const level = on ? effort : 'none';
  switch (quirks.effort) {
    case 'reasoning_object':
      return { reasoning: { effort: level } };
    case 'gemini': {
      if (!on) return { reasoning_effort: level };
      const budget = { low: 1024, medium: 8192, high: 24_576 }[effort];
      const amount = model.includes('gemini-2') ? { thinking_budget: budget } : { thinking_level: effort };
      return { extra_body: { google: { thinking_config: { ...amount, include_thoughts: true } } } };
    }
    case 'deepseek':
      if (!on) return { thinking: { type: 'disabled' } };
      return { thinking: { type: 'enabled' }, reasoning_effort: effort === 'low' ? 'low' : 'high' };
    case 'together':
      return { reasoning: { enabled: on }, reasoning_effort: on ? effort : undefined };
    case 'enable_thinking':
      return { enable_thinking: on };
    case 'unsent':
      return {};
    case undefined:
      return { reasoning_effort: level };
  }
}

function messagesOf({ system, messages, quirks }: Outgoing): object[] {
  const sent: object[] = system ? [{ role: 'system', content: system }] : [];
  let previous: OutgoingMessage | undefined;
  for (const message of withImagesAfterResults(messages)) {
    if (quirks.strictTurns && previous?.role === 'tool' && message.role === 'user')
      sent.push({ role: 'assistant', content: 'I have the results.' });
    sent.push(messageOf(message, quirks));
    previous = message;
  }
  return sent;
}

function messageOf(message: OutgoingMessage, quirks: Quirks): object {
  if (message.role === 'assistant') return replyOf(message, quirks);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.call, content: message.text };
  const { text, images = [] } = message;
  const parts = images.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } }));
  return { role: 'user', content: parts.length > 0 ? [{ type: 'text', text }, ...parts] : text };
}

function replyOf(message: OutgoingReply, quirks: Quirks): object {
  const thought = (message.native ?? {}) as Thought;
  const calls = message.calls.map(({ id, name, arguments: text }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: text },
    extra_content: thought.extras?.[index] ?? (quirks.signedCalls && index === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: 'assistant',
    content: message.text || null,
    ...echoOf(message, thought, quirks),
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

/** Reasoning goes back the way that it came, unless the provider wants otherwise. */
function echoOf({ text, reasoning = '' }: OutgoingReply, thought: Thought, { echo }: Quirks): object {
  if (echo === 'always') return { reasoning_content: reasoning };
  if (thought.details) return { reasoning_details: thought.details };
  if (echo === 'never' || !reasoning || !thought.field) return {};
  if (echo === 'chunks' || thought.field === 'chunks') {
    const thinking = { type: 'thinking', thinking: [{ type: 'text', text: reasoning }] };
    return { content: text ? [thinking, { type: 'text', text }] : [thinking] };
  }
  if (thought.field === 'tags') return { content: `<think>${reasoning}</think>\n\n${text}` };
  return { [thought.field]: reasoning };
}
