import type { ContextGauge, ContextItem, ContextReport } from '#shared/contract/context.ts';
import { entriesOf, textOf, type ContextEntry } from '#shared/views/context.ts';
import { labelOfCall } from '#shared/views/tool-label.ts';
import { count, oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { readGauge, type Reading } from '../context/gauge.ts';
import { sum, tokensOfEntry, tokensOfText, tokensOfTools } from '../context/tokens.ts';
import { equip } from './equipment.ts';

/** How full the chat's next request would be. */
export async function gaugeContext(chat: Chat): Promise<ContextGauge> {
  const { model, forStep } = await equip(chat);
  return gaugeOf(readGauge(chat, model.info, forStep().prompt));
}

function gaugeOf({ scale, used, window, limit }: Reading): ContextGauge {
  return {
    used: Math.round(used * scale),
    window: Math.round(window * scale),
    limit: Math.round(limit * scale),
  };
}

/** What the chat's next request would hold. */
export async function measureContext(chat: Chat): Promise<ContextReport> {
  const { model, background, forStep } = await equip(chat);
  const { prompt } = forStep();
  const reading = readGauge(chat, model.info, prompt);
  const { context, scale } = reading;

  const files = background.instructions.map(({ path, text }): ContextItem => ({
    kind: 'instructions',
    label: path,
    tokens: tokensOfText(text),
  }));
  const callLabels = new Map(
    chat.branch
      .flatMap((record) => (record.type === 'assistant' ? record.calls : []))
      .map((call) => [call.id, call] as const),
  );
  const itemOf = (entry: ContextEntry): ContextItem => {
    const { record, mark, note } = entry;
    const call = record.type === 'result' && callLabels.get(record.call);
    return {
      kind: record.type === 'result' ? 'results' : record.type === 'assistant' ? 'replies' : 'messages',
      label: call ? Object.values(labelOfCall(call)).join(' ') : labelOf(entry),
      tokens: tokensOfEntry(entry),
      record: record.id,
      mark,
      shrunk: note !== undefined,
    };
  };
  const summary = context.compaction?.summary;
  const items: ContextItem[] = [
    {
      kind: 'system',
      label: 'System prompt',
      tokens: tokensOfText(prompt.system) - sum(files, (file) => file.tokens),
    },
    { kind: 'tools', label: count(prompt.tools.length, 'tool'), tokens: tokensOfTools(prompt.tools) },
    ...files,
    ...(summary
      ? [{ kind: 'summary', label: 'Summary of earlier work', tokens: tokensOfText(summary) } as const]
      : []),
    ...[...context.pinned, ...entriesOf(context.exchanges)].map(itemOf),
  ];

  return {
    model: model.info,
    ...gaugeOf(reading),
    summary,
    items: items.map((item) => ({ ...item, tokens: Math.round(item.tokens * scale) })),
  };
}

function labelOf({ record }: ContextEntry): string {
  if (record.type === 'briefing') return oneLine(record.title);
  const calls = record.type === 'assistant' ? record.calls.length : 0;
  return oneLine(textOf({ record })) || (calls > 0 ? count(calls, 'call') : 'No text');
}
