import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobInfo } from '#shared/contract/tasks.ts';
import { useAction } from '../engine/index.ts';
import { Badge, Button } from '../ui/index.ts';
import { Output } from './output.tsx';

export function JobCard({
  chat,
  job: { id, command, end, output },
}: {
  chat: string;
  job: JobInfo;
}): ReactNode {
  const stop = useAction('jobs.stop');
  return (
    <section aria-label={command} className="flex flex-col gap-2 rounded-lg border bg-raised p-3">
      <div className="flex min-h-7 items-center gap-2">
        <span className="min-w-0 flex-1 truncate font-mono text-xs" title={command}>
          {command}
        </span>
        <Badge tone={end ? 'neutral' : 'success'}>{end ?? 'running'}</Badge>
        {!end && (
          <Button size="sm" icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ chat, id })}>
            Stop
          </Button>
        )}
      </div>
      <Output text={output} />
    </section>
  );
}
