import { Bot } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Activity } from '#shared/views/chat-view.ts';
import { useChat } from '../engine/index.ts';
import { formatDuration, Spinner, useNow } from '../ui/index.ts';
import { Disclosure } from './disclosure.tsx';
import { Output } from './rows/output.tsx';
import { StopSubAgent, SubAgentTranscript } from './rows/sub-agent.tsx';

/** Work that the user started with a command has this key in place of a call's id. */
const COMMAND = 'command';

/** The end of a transcript while its chat works: what is going on that no row shows. */
export function Progress({ chat }: { chat: string }): ReactNode {
  const now = useChat(chat, ({ live, records }) => {
    if (!live.busy) return undefined;
    const last = records.at(-1);
    const callsRunning = last?.type === 'assistant' && last.calls.length > 0;
    return {
      activity: live.activity,
      quiet: live.text === '' && live.approvals.length === 0 && !callsRunning,
      thinking: live.reasoning !== '',
      child: live.children[COMMAND],
      output: live.outputs[COMMAND],
    };
  });
  if (!now) return null;

  const { activity, quiet, thinking, child, output } = now;
  if (child) {
    return (
      <Disclosure
        id={child}
        icon={<Bot size={14} />}
        summary="Sub-agent"
        startsOpen
        actions={<StopSubAgent chat={child} />}
      >
        <SubAgentTranscript chat={child} />
      </Disclosure>
    );
  }
  return (
    <>
      {(activity ?? quiet) && <Waiting activity={activity ?? { label: thinking ? 'Thinking' : 'Working' }} />}
      {output && <Output text={output} live />}
    </>
  );
}

function Waiting({ activity: { label, until } }: { activity: Activity }): ReactNode {
  const [since] = useState(Date.now);
  const now = useNow(500);
  return (
    <div className="flex min-h-7 items-start gap-2 py-1 text-muted">
      <Spinner className="mt-0.75 text-accent" />
      <span role="status" className="min-w-0 wrap-anywhere">
        {label}
      </span>
      <span role="timer" className="shrink-0 text-faint tabular-nums">
        {until ? `in ${formatDuration(until - now)}` : now - since >= 2000 && formatDuration(now - since)}
      </span>
    </div>
  );
}
