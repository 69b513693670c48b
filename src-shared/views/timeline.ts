import type { ChatRecord, Place, ToolCall } from '../records/index.ts';
import { oneLine } from '../words.ts';
import { labelOfCall } from './tool-label.ts';

/** One line of the timeline. A record has none, one, or one for its text and one for its calls. */
export interface Entry {
  kind: 'user' | 'assistant' | 'call' | 'result' | 'checkpoint' | 'restore';
  text: string;
  /** The call that a result answers. */
  call?: string;
  failed?: boolean;
  /** How many files a checkpoint changed. */
  files?: number;
}

export interface TimelineNode extends Place {
  entries: Entry[];
  /** A reply with several calls: each in a few words, by id, for its result to be shown under. */
  calls?: Record<string, string>;
}

interface Drawn {
  key: string;
  /** 0 is the current branch. */
  lane: number;
  /** Bit sets of the lanes whose lines leave this row at the top and at the bottom. */
  above: number;
  below: number;
}

export interface EntryRow extends Drawn {
  type: 'entry';
  node: TimelineNode;
  entry: Entry;
}

/** Where another branch leaves the lane to its left. `tip` is its newest record. */
export interface BranchRow extends Drawn {
  type: 'branch';
  tip: TimelineNode;
  title: string;
  messages: number;
  checkpoints: number;
  open: boolean;
}

export type TimelineRow = EntryRow | BranchRow;

export function toNode(record: ChatRecord): TimelineNode {
  const node = { id: record.id, parent: record.parent, at: record.at, entries: entriesOf(record) };
  if (record.type !== 'assistant' || record.calls.length < 2) return node;
  return { ...node, calls: Object.fromEntries(record.calls.map((call) => [call.id, describeCall(call)])) };
}

function entriesOf(record: ChatRecord): Entry[] {
  switch (record.type) {
    case 'user':
      return [
        { kind: 'user', text: oneLine(record.text, 160) || (record.images?.[0]?.name ?? 'Attachment') },
      ];
    case 'assistant': {
      // The calls of one reply are one record, so they are one point to branch from.
      const [first, second] = record.calls;
      const calls: Entry[] = first
        ? [{ kind: 'call', text: second ? `${record.calls.length} tool calls` : describeCall(first) }]
        : [];
      const text = oneLine(record.text, 160);
      return text ? [{ kind: 'assistant', text }, ...calls] : calls;
    }
    case 'result':
      return [
        { kind: 'result', text: oneLine(record.summary), call: record.call, failed: record.status !== 'ok' },
      ];
    case 'checkpoint': {
      const kind = record.kind === 'restore' ? 'restore' : 'checkpoint';
      return [{ kind, text: oneLine(record.label), files: record.fileCount }];
    }
    default:
      return [];
  }
}

function describeCall(call: ToolCall): string {
  const { verb, target } = labelOfCall(call);
  return oneLine(`${verb} ${target}`);
}

export interface TimelineOptions {
  head: string | null;
  /** The keys of the other branches that show their entries. */
  open: ReadonlySet<string>;
  showTools: boolean;
}

/**
 * The current branch is the trunk, and every other hangs off the place where it leaves. Those follow their
 * longest path, so 200 branches need 8 lanes at most. `nodes` come parents first.
 */
export function layOutTimeline(nodes: TimelineNode[], options: TimelineOptions): TimelineRow[] {
  const children = new Map<string | null, TimelineNode[]>();
  const weights = new Map<string | null, number>();
  const weightOf = ({ id }: TimelineNode): number => weights.get(id) ?? 0;
  for (const node of nodes.toReversed()) {
    const weight = weightOf(node) + node.entries.filter(({ kind }) => kind !== 'restore').length;
    weights.set(node.id, weight).set(node.parent, (weights.get(node.parent) ?? 0) + weight);
    const siblings = children.get(node.parent);
    if (siblings) siblings.unshift(node);
    else children.set(node.parent, [node]);
  }

  const callsAt = callsInForce(nodes);
  const rows: TimelineRow[] = [];
  const addChain = (chain: TimelineNode[], lane: number, showEntries: boolean): void => {
    for (const [index, node] of chain.entries()) {
      for (const [place, entry] of showEntries ? node.entries.entries() : []) {
        if (!options.showTools && (entry.kind === 'call' || entry.kind === 'result')) continue;
        const call = entry.call && callsAt.get(node.id)?.[entry.call];
        const named = call ? { ...entry, text: `${call} · ${entry.text}` } : entry;
        rows.push({
          type: 'entry',
          key: `${node.id}:${place}`,
          lane,
          above: 0,
          below: 0,
          node,
          entry: named,
        });
      }
      addBranches(node.id, chain[index + 1], lane + 1);
    }
  };
  const addBranches = (fork: string | null, taken: TimelineNode | undefined, lane: number): void => {
    for (const first of children.get(fork) ?? []) {
      if (first === taken || weightOf(first) === 0) continue;
      const chain = [first];
      let tip = first;
      for (let next; (next = children.get(tip.id)); chain.push(tip))
        tip = next.reduce((best, other) => (weightOf(other) >= weightOf(best) ? other : best));
      const open = options.open.has(first.id);
      rows.push({ type: 'branch', key: first.id, lane, above: 0, below: 0, tip, open, ...summarise(chain) });
      addChain(chain, lane, open);
    }
  };

  const trunk = pathTo(nodes, options.head);
  addBranches(null, trunk[0], 1);
  addChain(trunk, 0, true);
  connect(rows);
  return rows;
}

/** For each node, the `calls` of the last reply on the way to it that made any. */
function callsInForce(nodes: TimelineNode[]): Map<string | null, TimelineNode['calls']> {
  const callsAt = new Map<string | null, TimelineNode['calls']>();
  for (const { id, parent, entries, calls } of nodes)
    callsAt.set(id, entries.at(-1)?.kind === 'call' ? calls : callsAt.get(parent));
  return callsAt;
}

function pathTo(nodes: TimelineNode[], id: string | null): TimelineNode[] {
  const path: TimelineNode[] = [];
  let wanted = id;
  for (const node of nodes.toReversed()) {
    if (node.id !== wanted) continue;
    path.push(node);
    wanted = node.parent;
  }
  return path.reverse();
}

function summarise(chain: TimelineNode[]): Pick<BranchRow, 'title' | 'messages' | 'checkpoints'> {
  const entries = chain.flatMap((node) => node.entries);
  const messages = entries.filter(({ kind }) => kind === 'user' || kind === 'assistant');
  return {
    title: (messages[0] ?? entries[0])?.text ?? '',
    messages: messages.length,
    checkpoints: entries.filter(({ kind }) => kind === 'checkpoint').length,
  };
}

/** Works up from the last row, since a lane's line runs on only while something below hangs on it. */
function connect(rows: TimelineRow[]): void {
  let lanes = 0;
  for (const row of rows.toReversed()) {
    const own = 1 << row.lane;
    row.below = lanes;
    lanes = row.type === 'entry' ? lanes | own : (lanes & ~own) | (own >> 1);
    row.above = lanes;
  }
  if (rows[0]?.type === 'entry') rows[0].above = 0;
}
