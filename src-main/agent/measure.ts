import type { ContextItem, ContextReport } from '#shared/contract/context.ts';
import { entriesOf, textOf, type ContextEntry } from '#shared/views/context.ts';
import { labelOfCall } from '#shared/views/tool-label.ts';
import { count, oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { readGauge } from '../context/gauge.ts';
import { sum, tokensOfEntry, tokensOfText, tokensOfTools } from '../context/tokens.ts';
import { equip } from './equipment.ts';

/** What the chat's next request would hold. */
export async function measureContext(chat: Chat): Promise<ContextReport> {
  const { model, background, forStep } = await equip(chat);
  const { prompt } = forStep();
  const { context, scale, used, window, limit } = readGauge(chat, model.info, prompt);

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

  const real = (estimate: number): number => Math.round(estimate * scale);
  return {
    model: model.info,
    used: real(used),
    window: real(window),
    limit: real(limit),
    summary,
    items: items.map((item) => ({ ...item, tokens: real(item.tokens) })),
  };
}

function labelOf({ record }: ContextEntry): string {
  if (record.type === 'briefing') return oneLine(record.title);
  const calls = record.type === 'assistant' ? record.calls.length : 0;
  return oneLine(textOf({ record })) || (calls > 0 ? count(calls, 'call') : 'No text');
}
