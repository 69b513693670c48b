import type { ChatRecord, ToolCall } from '#shared/records/index.ts';
import type { ChatChange } from '#shared/views/chat-view.ts';
import { oneLine } from '#shared/words.ts';
import { printAnswer, printProgress } from './terminal.ts';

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
      const outcome =
        record.status === 'ok' ? record.summary : `${record.status}: ${oneLine(record.text, 300)}`;
      if (call) printProgress(`• ${call.name} ${oneLine(call.arguments, 100)} → ${outcome}`);
    } else if (record.type === 'notice') {
      if (record.markdown) printAnswer(record.text);
      else printProgress([record.title, record.text].filter(Boolean).join(': '));
    } else if (record.type === 'briefing' && record.open) {
      printAnswer(record.text);
    }
  }

  return (change) => {
    if (change.type === 'record') printRecord(change.record);
    else if (change.type === 'live' && change.patch.activity) printProgress(change.patch.activity.label);
  };
}
