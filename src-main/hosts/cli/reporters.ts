import type { ChatRecord, ToolCall } from '#shared/records/index.ts';
import type { Activity, ChatChange } from '#shared/views/chat-view.ts';
import { labelOfCall } from '#shared/views/tool-label.ts';
import { oneLine } from '#shared/words.ts';
import { printAnswer, printProgress } from './terminal.ts';

/** A shorter wait is not worth a line. */
const NOTICEABLE_MS = 1000;

type Reporter = (change: ChatChange) => void;

export function jsonReporter(chat: string): Reporter {
  printAnswer(JSON.stringify({ type: 'chat', id: chat }));
  return (change) => {
    if (change.type === 'record') printAnswer(JSON.stringify(change.record));
  };
}

/** Whether a reply is the answer or a remark on the way is known only when it ends, so nothing streams. */
export function textReporter(): Reporter {
  const calls = new Map<string, ToolCall>();

  function printRecord(record: ChatRecord): void {
    if (record.type === 'assistant') {
      for (const call of record.calls) calls.set(call.id, call);
      if (record.text) (record.calls.length === 0 ? printAnswer : printProgress)(record.text);
    } else if (record.type === 'result') {
      const call = calls.get(record.call);
      const outcome = record.status === 'ok' ? record.summary : oneLine(record.text, 300);
      const mark = record.status === 'ok' ? '•' : '✗';
      if (call)
        printProgress(`${mark} ${oneLine(Object.values(labelOfCall(call)).join(' '), 120)} → ${outcome}`);
    } else if (record.type === 'notice') {
      if (record.markdown) printAnswer(record.text);
      else printProgress([record.title, record.text].filter(Boolean).join(': '));
    } else if (record.type === 'briefing' && record.open) {
      printAnswer(record.text);
    }
  }

  let waiting: NodeJS.Timeout | undefined;
  function printActivity(activity: Activity | null): void {
    clearTimeout(waiting);
    if (activity?.until) printProgress(activity.label);
    else if (activity) waiting = setTimeout(() => printProgress(activity.label), NOTICEABLE_MS);
  }

  return (change) => {
    if (change.type === 'record') printRecord(change.record);
    else if (change.type === 'live' && change.patch.activity !== undefined)
      printActivity(change.patch.activity);
  };
}
