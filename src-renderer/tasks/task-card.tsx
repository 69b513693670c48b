import clsx from 'clsx';
import {
  ChevronRight,
  MessageSquare,
  Pause,
  Play,
  Square,
  Terminal,
  Trash2,
  Wrench,
  Zap,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TaskInfo, TaskRun } from '#shared/contract/tasks.ts';
import { count } from '#shared/words.ts';
import { fire } from '../engine/index.ts';
import { Badge, Button, formatDuration, IconButton } from '../ui/index.ts';
import type { Tone } from '../ui/tones.ts';
import { perform } from '../window/window-store.ts';
import { Output } from './output.tsx';

const TONES: Record<TaskRun['status'], Tone> = {
  running: 'accent',
  blocked: 'warning',
  done: 'success',
  failed: 'danger',
  skipped: 'neutral',
  expired: 'warning',
  stopped: 'neutral',
};

function formatTime(at: number): string {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(
    undefined,
    today ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' },
  );
}

interface TaskProps {
  chat: string;
  task: TaskInfo;
}

export function TaskCard({ chat, task }: TaskProps): ReactNode {
  const { id, kind, text, when, paused, nextAt, runs } = task;
  const [showAll, setShowAll] = useState(false);
  const open = runs.find(({ status }) => status === 'running' || status === 'blocked');
  const shown = showAll ? runs : open ? [open] : runs.slice(0, 1);
  const Icon = kind === 'shell' ? Terminal : MessageSquare;

  return (
    <section aria-label={text} className="rounded-lg border bg-raised">
      <div className="flex items-start gap-2 py-2.5 pr-2 pl-3">
        <Icon size={14} className="mt-0.75 shrink-0 text-faint" />
        <div className="min-w-0 flex-1">
          <div className={clsx('line-clamp-3 wrap-anywhere', kind === 'shell' && 'font-mono text-xs/5')}>
            {text}
          </div>
          <div className="text-xs text-faint">
            {when} · {paused ? 'paused' : nextAt === null ? 'finished' : `next ${formatTime(nextAt)}`}
          </div>
        </div>
        <div className="flex">
          {open ? (
            <IconButton
              size="sm"
              icon={Square}
              label="Stop this run"
              onClick={() => fire('tasks.stop', { id })}
            />
          ) : (
            <IconButton size="sm" icon={Zap} label="Run now" onClick={() => fire('tasks.runNow', { id })} />
          )}
          {nextAt !== null && (
            <IconButton
              size="sm"
              icon={paused ? Play : Pause}
              label={paused ? 'Resume' : 'Pause'}
              onClick={() => fire('tasks.pause', { id, paused: !paused })}
            />
          )}
          <IconButton size="sm" icon={Trash2} label="Remove" onClick={() => fire('tasks.remove', { id })} />
        </div>
      </div>
      {shown.map((run) => (
        <RunRow key={run.id} chat={chat} task={task} run={run} />
      ))}
      {runs.length > 1 && (
        <button
          type="button"
          className="h-7 w-full rounded-b-lg border-t text-xs text-faint hover:text-fg"
          onClick={() => setShowAll(!showAll)}
        >
          {showAll ? 'Show only the latest' : `Show ${count(runs.length, 'run')}`}
        </button>
      )}
    </section>
  );
}

function RunRow({ chat, task, run }: TaskProps & { run: TaskRun }): ReactNode {
  const { id, at, endedAt, status, output } = run;
  const [expanded, setExpanded] = useState(status === 'running');
  const home = task.chat;
  return (
    <div className="border-t">
      <div className="flex h-9 items-center gap-1 pr-2">
        <button
          type="button"
          aria-expanded={expanded}
          className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-md pl-3 text-xs whitespace-nowrap text-faint"
          onClick={() => setExpanded(!expanded)}
        >
          <ChevronRight
            size={14}
            className={clsx('shrink-0 transition-transform', expanded && 'rotate-90')}
          />
          <Badge tone={TONES[status]}>{status}</Badge>
          <span className="truncate">
            {formatTime(at)}
            {endedAt !== undefined && ` · ${formatDuration(endedAt - at)}`}
          </span>
        </button>
        {status === 'failed' && (
          <Button
            size="sm"
            icon={Wrench}
            onClick={() => fire('tasks.sendRun', { id: task.id, chat, run: id })}
          >
            Send to agent
          </Button>
        )}
        {home && status !== 'failed' && (
          <Button
            size="sm"
            variant={status === 'blocked' ? 'primary' : 'quiet'}
            onClick={() => perform({ type: 'open-chat', chat: home })}
          >
            {status === 'blocked' ? 'Answer' : 'Open chat'}
          </Button>
        )}
      </div>
      {expanded && (
        <div className="px-3 pb-3">
          <Output text={output} />
        </div>
      )}
    </div>
  );
}
