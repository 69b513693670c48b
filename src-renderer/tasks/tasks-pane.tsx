import { CalendarClock, Plus, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useRequest } from '../engine/index.ts';
import { Banner, Button, EmptyState, Loaded } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { JobCard } from './job-card.tsx';
import { TaskCard } from './task-card.tsx';
import { TaskForm } from './task-form.tsx';

export function TasksPane({ chat, project }: PaneProps): ReactNode {
  const query = useRequest('tasks.list', { project });
  const { data: jobs = [] } = useRequest('jobs.list', { chat });
  const [adding, setAdding] = useState(false);
  const add = (
    <Button size="sm" icon={Plus} onClick={() => setAdding(true)}>
      New task
    </Button>
  );

  return (
    <Loaded query={query}>
      {({ tasks, problems }) =>
        tasks.length + problems.length + jobs.length === 0 && !adding ? (
          <EmptyState icon={CalendarClock} title="Nothing scheduled or running" action={add}>
            Run the tests every few minutes, or set a reminder. Servers that the agent starts show here too.
          </EmptyState>
        ) : (
          <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto p-3">
            <div className="flex h-7 shrink-0 items-center justify-between">
              <h2 className="section-title">Scheduled</h2>
              {!adding && add}
            </div>
            {problems.map((problem) => (
              <div key={problem} className="shrink-0 overflow-hidden rounded-lg">
                <Banner tone="warning" icon={TriangleAlert}>
                  {problem}
                </Banner>
              </div>
            ))}
            {adding && <TaskForm onDone={() => setAdding(false)} />}
            {tasks.map((task) => (
              <TaskCard key={task.id} chat={chat} task={task} />
            ))}
            {jobs.length > 0 && <h2 className="section-title mt-3">Background commands</h2>}
            {jobs.map((job) => (
              <JobCard key={job.id} chat={chat} job={job} />
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
