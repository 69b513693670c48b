import type { ChatRecord, ToolCall } from '#shared/records/index.ts';
import { wholeTextOf } from '#shared/views/context.ts';
import type { Chat } from './chat.ts';

/** The current branch as a Markdown file. */
export function exportMarkdown({ log, branch }: Chat): { name: string; markdown: string } {
  const calls = new Map(
    branch
      .flatMap((record) => (record.type === 'assistant' ? record.calls : []))
      .map((call) => [call.id, call]),
  );
  const blocks = [`# ${log.title}`, ...branch.flatMap((record) => blocksOf(record, calls))];
  const name = log.title
    .replaceAll(/[^\p{L}\d]+/gu, '-')
    .replaceAll(/^-|-$/g, '')
    .toLowerCase();
  return { name: `${name || 'chat'}.md`, markdown: `${blocks.filter(Boolean).join('\n\n')}\n` };
}

function blocksOf(record: ChatRecord, calls: Map<string, ToolCall>): string[] {
  switch (record.type) {
    case 'user':
      return ['## You', wholeTextOf(record), ...(record.images ?? []).map(({ name }) => `*Image: ${name}*`)];
    case 'assistant':
      return record.text ? ['## Cass', record.text] : [];
    case 'result': {
      const call = calls.get(record.call);
      const diffs = (record.edits ?? []).map(({ patch }) => fenced(patch, 'diff'));
      return [
        `**${call?.name ?? 'Tool'}**: ${record.summary}`,
        ...(diffs.length > 0 ? diffs : [fenced(call?.arguments ?? '', 'json'), fenced(record.text)]),
      ];
    }
    case 'briefing':
      return [`**${record.title}**`, fenced(record.text)];
    default:
      return [];
  }
}

/** A fence longer than any inside the text, so that the text cannot end it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
