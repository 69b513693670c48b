import type { UsageTotal } from '../views/usage.ts';
import { chat, request } from './define.ts';

export interface UsageReport {
  turn: UsageTotal;
  chat: UsageTotal;
  /** The turn, the chat, and then what each model spent on each purpose. */
  rows: { label: string; model?: string; total: UsageTotal }[];
  /** How to read the figures, and the caps in force. */
  notes: string[];
}

export const usageRequests = {
  'usage.get': request({ chat }).returns<UsageReport & { offersFast: boolean }>(),
};
