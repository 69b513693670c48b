import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval, ReviewQuestion } from '#shared/approvals.ts';
import { count } from '#shared/words.ts';
import { Button, DiffStat, Tooltip, totalOf } from '../ui/index.ts';
import { focusPane } from '../window/window-store.ts';
import { QuestionCard } from './question-card.tsx';

export function ApprovalCard({ chat, approval }: { chat: string; approval: Approval }): ReactNode {
  if (approval.kind === 'review') return <ReviewPointer {...approval} />;
  // The key keeps focus and a half-typed reason from carrying over to the next question.
  return <QuestionCard key={approval.id} chat={chat} approval={approval} />;
}

function ReviewPointer({ files }: ReviewQuestion): ReactNode {
  return (
    <div className="flex items-center gap-2 rounded-xl border bg-raised py-1.5 pr-1.5 pl-3 shadow-card">
      <FileDiff size={14} className="text-accent" />
      <span className="shrink-0 font-medium">Waiting for review</span>
      <span className="min-w-0 truncate font-mono text-xs text-muted">
        {files.length === 1 ? files[0]?.path : count(files.length, 'file')}
      </span>
      <DiffStat {...totalOf(files)} />
      <Tooltip label="Go to the review" shortcut="Mod+Shift+A">
        <Button size="sm" className="ml-auto" onClick={() => focusPane('review')}>
          Show the diff
        </Button>
      </Tooltip>
    </div>
  );
}
