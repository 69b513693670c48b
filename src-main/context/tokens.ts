import {
  callsOf,
  entriesOf,
  imagesOf,
  textOf,
  type ContextEntry,
  type Exchange,
  type ModelContext,
} from '#shared/views/context.ts';
import type { ToolSpec } from '../providers/model.ts';

/** On the safe side for code. Reported usage corrects it for each chat. */
export const BYTES_PER_TOKEN = 3.4;
const IMAGE_TOKENS = 1600;
const MESSAGE_TOKENS = 8;

/** What every request of a step starts with. */
export interface Prompt {
  system: string;
  tools: ToolSpec[];
}

export function tokensOfText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** How many characters of `text` make `tokens`. Most scripts take several bytes for each. */
export function lengthFor(tokens: number, text: string): number {
  return Math.floor((tokens * BYTES_PER_TOKEN * text.length) / Math.max(1, Buffer.byteLength(text)));
}

const measured = new WeakMap<object, number>();

function measureOnce(key: object, measure: () => number): number {
  const tokens = measured.get(key) ?? measure();
  measured.set(key, tokens);
  return tokens;
}

export function tokensOfTools(tools: ToolSpec[]): number {
  return sum(tools, (tool) => measureOnce(tool, () => tokensOfText(JSON.stringify(tool)) + MESSAGE_TOKENS));
}

export function tokensOfPrompt({ system, tools }: Prompt): number {
  return tokensOfText(system) + tokensOfTools(tools);
}

export function tokensOfEntry(entry: ContextEntry): number {
  const { record, note, caption, mark } = entry;
  const measure = (): number => {
    const { reasoning = '' } = record.type === 'assistant' && mark !== 'dropped' ? record : {};
    const extra = record.type === 'assistant' ? JSON.stringify(callsOf(entry)) + reasoning : '';
    return MESSAGE_TOKENS + tokensOfText(textOf(entry) + extra) + imagesOf(entry).length * IMAGE_TOKENS;
  };
  return (note ?? caption ?? mark) === undefined ? measureOnce(record, measure) : measure();
}

export function tokensOfExchanges(exchanges: Exchange[]): number {
  return sum(entriesOf(exchanges), tokensOfEntry);
}

export function tokensOfContext({ compaction, pinned, exchanges }: ModelContext): number {
  return tokensOfText(compaction?.summary ?? '') + sum(pinned, tokensOfEntry) + tokensOfExchanges(exchanges);
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
