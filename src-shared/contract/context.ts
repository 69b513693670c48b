import * as z from 'zod';
import type { ModelInfo } from '../models.ts';
import { chat, request } from './define.ts';

export type ContextKind =
  'system' | 'tools' | 'instructions' | 'summary' | 'messages' | 'replies' | 'results';

export interface ContextItem {
  kind: ContextKind;
  label: string;
  tokens: number;
  /** Set when the item is a record, which can be pinned or dropped. */
  record?: string;
  mark?: 'pinned' | 'dropped';
  /** A note stands in for it. */
  shrunk?: boolean;
}

/** In tokens. Compaction starts at `limit`. */
export interface ContextGauge {
  used: number;
  limit: number;
  window: number;
}

export interface ContextReport extends ContextGauge {
  model: ModelInfo;
  items: ContextItem[];
  summary?: string;
}

export const contextRequests = {
  'context.gauge': request({ chat }).returns<ContextGauge>(),
  'context.report': request({ chat }).returns<ContextReport>(),
  'context.mark': request({ chat, record: z.string(), state: z.enum(['pinned', 'dropped', 'none']) }),
};
