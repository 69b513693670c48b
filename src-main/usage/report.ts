import type { UsageReport } from '#shared/contract/usage.ts';
import {
  formatCost,
  formatDollars,
  tokensOf,
  turnUsage,
  usageCells,
  usageShares,
  type UsageTotal,
} from '#shared/views/usage.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { fastModeStatus } from './fast-mode.ts';
import { spentBy } from './spent.ts';

const PURPOSES: Record<string, string> = {
  reply: 'Replies',
  unfinished: 'Stopped or failed replies',
  summary: 'Summaries',
  caption: 'Image descriptions',
  'sub-agent': 'Sub-agents',
};

export function usageReport(chat: Chat): UsageReport {
  const turn = turnUsage(chat.branch);
  const whole = spentBy(chat);
  const shares = usageShares(chat.log.records.values()).map(({ purpose, model, total }) => ({
    label: PURPOSES[purpose] ?? purpose,
    model,
    total,
  }));
  const rows = [
    { label: 'Last turn', total: turn },
    { label: 'This chat', total: whole },
  ];
  return {
    turn,
    chat: whole,
    rows: shares.length > 1 ? [...rows, ...shares] : rows,
    notes: notesOn(chat, whole),
  };
}

function notesOn(chat: Chat, { costIsEstimate, costIsPartial }: UsageTotal): string[] {
  const { costCap, tokenCap } = preferencesOf(chat.engine);
  const caps = [costCap && formatDollars(costCap), tokenCap && count(tokenCap, 'token')].filter(Boolean);
  return [
    'Input includes cached tokens, and output includes reasoning.',
    ...(costIsEstimate ? ['An estimate uses the prices that you entered.'] : []),
    ...(costIsPartial
      ? ["Where the provider reports no cost, enter the model's prices in the settings."]
      : []),
    ...(caps.length > 0 ? [`The chat pauses at ${caps.join(' or ')}.`] : []),
  ];
}

/** The usage part of `/status`, as labels and values. */
export async function usageStatus(chat: Chat): Promise<[label: string, value: string][]> {
  const whole = spentBy(chat);
  const [input, cached, output, reasoning] = usageCells(whole);
  const tokens = `${input} in (${cached} cached), ${output} out (${reasoning} reasoning)`;
  return [
    ['Tokens', tokensOf(whole) > 0 ? tokens : 'none reported'],
    ['Cost', formatCost(whole) ?? 'not reported'],
    ['Fast mode', await fastModeStatus(chat)],
  ];
}
