import { layOutTimeline, toNode, type TimelineRow } from '#shared/views/timeline.ts';
import { branchFrom } from '../changes/branching.ts';
import type { Chat } from '../chats/chat.ts';
import type { Command } from './command.ts';

export default {
  name: 'branch',
  usage: '[POINT]',
  summary: 'Open the timeline, or go on from an earlier point',
  run(chat, args) {
    if (args) {
      branchFrom(chat, args.toLowerCase());
      return { text: 'The chat goes on from here. Its files are unchanged.' };
    }
    if (chat.engine.interactive) return { action: { type: 'show-pane', pane: 'timeline' } };
    return { text: drawTimeline(chat) };
  },
} satisfies Command;

function drawTimeline({ log }: Chat): string {
  const nodes = Array.from(log.records.values(), toNode);
  const rows = layOutTimeline(nodes, { head: log.head, open: new Set(), showTools: true });
  if (rows.length === 0) return 'This chat has no messages yet.';
  return `${rows.map(drawRow).join('\n')}\n\nUse /branch POINT to go on from one of these.`;
}

function drawRow(row: TimelineRow): string {
  const indent = '  '.repeat(row.lane);
  return row.type === 'branch'
    ? `    ${row.tip.id}  ${indent}branch: ${row.title}`
    : `    ${row.node.id}  ${indent}${row.entry.kind}: ${row.entry.text}`;
}
