import { Clapperboard } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Composer } from '../composer/composer.tsx';
import { reopenChats, useChatError } from '../engine/chat-views.ts';
import { useChat } from '../engine/index.ts';
import { ApprovalCard } from '../permissions/approval-card.tsx';
import { ProjectBanners } from '../settings/project-banners.tsx';
import { Banner, ErrorState } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { signal } from '../window/signals.ts';
import { useWindow } from '../window/window-store.ts';
import { WorktreeBar } from '../worktrees/worktree-bar.tsx';
import { Transcript } from './transcript.tsx';

export function ChatColumn({ project, chat }: PaneProps): ReactNode {
  const scripted = useWindow((state) => state.startup?.scripted);
  const error = useChatError(chat);
  if (error) return <ErrorState error={error} onRetry={reopenChats} />;

  return (
    <>
      {scripted && (
        <Banner icon={Clapperboard}>
          <strong className="font-semibold">Scripted demo.</strong> The replies follow a script. The tools,
          the review and the checkpoints are real.
        </Banner>
      )}
      <ProjectBanners chat={chat} project={project} />
      <WorktreeBar chat={chat} project={project} />
      <Transcript chat={chat} project={project} />
      <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-3">
        <Approvals chat={chat} />
        <Composer chat={chat} project={project} />
      </div>
    </>
  );
}

function Approvals({ chat }: { chat: string }): ReactNode {
  const approvals = useChat(chat, ({ live }) => live.approvals) ?? [];

  // The button that answered has gone, and focus with it.
  useEffect(() => {
    if (approvals.length > 0) return undefined;
    const frame = requestAnimationFrame(
      () => document.activeElement === document.body && signal('focus-composer'),
    );
    return () => cancelAnimationFrame(frame);
  }, [approvals.length]);

  if (approvals.length === 0) return null;
  return (
    <div data-region className="-m-1 flex max-h-[50vh] flex-col gap-2 overflow-y-auto p-1 *:shrink-0">
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} chat={chat} approval={approval} />
      ))}
    </div>
  );
}
