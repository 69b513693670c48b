import { formatDollars, tokensOf } from '#shared/views/usage.ts';
import { count } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { perOwner } from '../core/owner.ts';
import { preferencesOf } from '../settings/preferences.ts';
import { spentBy } from './spent.ts';

const UNPRICED =
  'The cost cap cannot count what this model uses, because its provider reports no cost. ' +
  "Enter the model's prices in the settings, or set a token cap.";

/** What had been spent when the user last chose to go on. Each cap counts again from there. */
const allowanceOf = perOwner((_chat: Chat) => ({ cost: 0, tokens: 0 }));

/** Pauses the chat at a cap. False when it is to stop there. */
export async function withinCap(chat: Chat, signal: AbortSignal): Promise<boolean> {
  const { costCap, tokenCap } = preferencesOf(chat.engine);
  if (!costCap && !tokenCap) return true;

  const spent = spentBy(chat.top);
  const allowance = allowanceOf(chat.top);
  if (costCap && spent.costIsPartial) chat.top.warnOnce(UNPRICED);
  const { cost = 0 } = spent;
  const tokens = tokensOf(spent);
  let reached: { used: string; cap: string };
  if (costCap && cost - allowance.cost >= costCap)
    reached = { used: formatDollars(cost), cap: formatDollars(costCap) };
  else if (tokenCap && tokens - allowance.tokens >= tokenCap)
    reached = { used: count(tokens, 'token'), cap: count(tokenCap, 'token') };
  else return true;

  const detail = `This chat has used ${reached.used}, and its cap is ${reached.cap}.`;
  const yes = `Allow another ${reached.cap}`;
  const question = { kind: 'confirm', title: 'Paused at the cap', detail, yes, no: 'Stop' } as const;
  // --yes approves tools. It never lifts a cap.
  if (chat.engine.interactive && (await chat.ask(question, signal)).approved) {
    Object.assign(allowance, { cost, tokens });
    return true;
  }
  const text = `Stopped at the cap. ${detail} Raise the cap in the settings, or start a new chat.`;
  chat.append({ type: 'notice', level: 'warning', text });
  return false;
}
