import type { ChatRecord, Usage } from '../records/index.ts';

export interface UsageTotal extends Usage {
  /** Some of the tokens came with no cost, so `cost` is less than the whole. */
  costIsPartial: boolean;
}

/** `purpose` is `reply` for the chat's own replies. */
interface UsageShare {
  purpose: string;
  model: string;
  total: UsageTotal;
}

export const NO_USAGE: UsageTotal = { input: 0, cached: 0, output: 0, reasoning: 0, costIsPartial: false };

export function addUsage(total: UsageTotal, more: Usage & Partial<UsageTotal>): UsageTotal {
  const priced = total.cost !== undefined || more.cost !== undefined;
  const unpriced = more.cost === undefined && tokensOf(more) > 0;
  return {
    input: total.input + more.input,
    cached: total.cached + more.cached,
    output: total.output + more.output,
    reasoning: total.reasoning + more.reasoning,
    ...(priced && { cost: (total.cost ?? 0) + (more.cost ?? 0) }),
    ...((total.costIsEstimate || more.costIsEstimate) && { costIsEstimate: true }),
    costIsPartial: total.costIsPartial || unpriced || more.costIsPartial === true,
  };
}

export function usageShares(records: Iterable<ChatRecord>): UsageShare[] {
  const shares = new Map<string, UsageShare>();
  for (const record of records) {
    if ((record.type !== 'assistant' && record.type !== 'usage') || !record.usage) continue;
    const { model } = record;
    const purpose = record.type === 'usage' ? record.purpose : 'reply';
    const key = `${purpose} ${model}`;
    shares.set(key, { purpose, model, total: addUsage(shares.get(key)?.total ?? NO_USAGE, record.usage) });
  }
  return [...shares.values()];
}

export function totalUsage(records: Iterable<ChatRecord>): UsageTotal {
  return usageShares(records).reduce((sum, { total }) => addUsage(sum, total), NO_USAGE);
}

/** Everything since the user's last message. */
export function turnUsage(branch: readonly ChatRecord[]): UsageTotal {
  return totalUsage(branch.slice(branch.findLastIndex(({ type }) => type === 'user') + 1));
}

export function tokensOf({ input, output }: Usage): number {
  return input + output;
}

export function formatDollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  return `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2).replace(/(?<=\.\d\d+)0+$/, '')}`;
}

/** Undefined when no cost is known: Cass never guesses one. */
export function formatCost({ cost, costIsEstimate, costIsPartial }: UsageTotal): string | undefined {
  if (cost === undefined) return undefined;
  return `${costIsPartial ? 'at least ' : ''}${formatDollars(cost)}${costIsEstimate ? ' (estimate)' : ''}`;
}

/** A table's headings, and below them the cells of one row. */
export const USAGE_COLUMNS = ['Input', 'Cached', 'Output', 'Reasoning', 'Cost'];

export function usageCells(total: UsageTotal): string[] {
  const counts = [total.input, total.cached, total.output, total.reasoning];
  return [...counts.map((amount) => amount.toLocaleString('en-US')), formatCost(total) ?? '–'];
}
