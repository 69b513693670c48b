import type { Approval } from '../approvals.ts';
import type { ChatOptions, ChatRecord, QueuedMessage } from '../records/index.ts';

export type { QueuedMessage };

/** Work that shows no text of its own. `until` is when a countdown ends, in epoch milliseconds. */
export interface Activity {
  label: string;
  until?: number;
}

/** What a chat is doing now. Only the queue is stored. */
export interface LiveState {
  busy: boolean;
  activity: Activity | null;
  /** The reply that is streaming in. */
  text: string;
  reasoning: string;
  /** The tail of each running call's output, by call id. */
  outputs: Record<string, string>;
  /** The running sub-agents, by the id of the call that started each. */
  children: Record<string, string>;
  approvals: Approval[];
  queue: QueuedMessage[];
}

export const IDLE: LiveState = {
  busy: false,
  activity: null,
  text: '',
  reasoning: '',
  outputs: {},
  children: {},
  approvals: [],
  queue: [],
};

export interface ChatView {
  id: string;
  /** The number of the last change that this view includes. */
  sequence: number;
  project: string;
  worktree?: string;
  title: string;
  /** False until the chat holds something worth keeping. */
  saved: boolean;
  options: ChatOptions;
  /** The newest records of the current branch, oldest first. */
  records: ChatRecord[];
  hasOlder: boolean;
  live: LiveState;
}

export type ChatChange =
  | { type: 'record'; record: ChatRecord }
  | { type: 'delta'; field: 'text' | 'reasoning'; text: string }
  | { type: 'output'; call: string; text: string }
  | { type: 'live'; patch: Partial<LiveState> }
  | { type: 'details'; title: string; saved: boolean; options: ChatOptions }
  | { type: 'branch'; records: ChatRecord[]; hasOlder: boolean };

export type ChatStatus = 'idle' | 'running' | 'waiting';

export function statusOf(live: LiveState): ChatStatus {
  if (live.approvals.length > 0) return 'waiting';
  return live.busy ? 'running' : 'idle';
}

export const LIVE_OUTPUT_LIMIT = 16_000;

/** Main and every view run the same changes through this, so they agree without resending state. */
export function applyToLive(live: LiveState, change: ChatChange): LiveState {
  switch (change.type) {
    case 'delta':
      return { ...live, [change.field]: live[change.field] + change.text };
    case 'output': {
      const output = ((live.outputs[change.call] ?? '') + change.text).slice(-LIVE_OUTPUT_LIMIT);
      return { ...live, outputs: { ...live.outputs, [change.call]: output } };
    }
    case 'live':
      return { ...live, ...change.patch };
    case 'record': {
      const { record } = change;
      if (record.type === 'assistant') return { ...live, text: '', reasoning: '' };
      if (record.type !== 'result') return live;
      const { [record.call]: _finished, ...outputs } = live.outputs;
      return { ...live, outputs };
    }
    default:
      return live;
  }
}

export function applyChange(view: ChatView, change: ChatChange, sequence: number): ChatView {
  const next = { ...view, sequence, live: applyToLive(view.live, change) };
  switch (change.type) {
    case 'record':
      return { ...next, records: [...view.records, change.record] };
    case 'details':
      return { ...next, title: change.title, saved: change.saved, options: change.options };
    case 'branch':
      return { ...next, records: change.records, hasOlder: change.hasOlder };
    default:
      return next;
  }
}
