import { GitBranch, GitMerge } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { WorktreeStatus } from '#shared/contract/worktrees.ts';
import { count } from '#shared/words.ts';
import { useAction, useChat, useRequest } from '../engine/index.ts';
import { Banner, Button, ConfirmDialog, toast, toastError } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { focusComposer, newChat, openChat, perform } from '../window/window-store.ts';

export function WorktreeBar({ chat, project }: PaneProps): ReactNode {
  const view = useChat(chat, ({ saved, records, worktree }) => ({
    isBlank: !saved && records.length === 0,
    hasWorktree: worktree !== undefined,
  }));
  const {
    data: status,
    error,
    refetch,
  } = useRequest(
    'worktree.status',
    { chat },
    { enabled: Boolean(view?.isBlank || view?.hasWorktree), refetchOnWindowFocus: true },
  );

  if (error && view?.hasWorktree) {
    const retry = (
      <Button size="sm" onClick={() => void refetch()}>
        Try again
      </Button>
    );
    return (
      <Banner tone="danger" icon={GitBranch} actions={retry}>
        Cannot read this chat’s worktree: {error.message}
      </Banner>
    );
  }
  if (status?.state === 'active') return <ActiveBar chat={chat} project={project} status={status} />;
  if (status?.state === 'removed') {
    return (
      <Banner tone="neutral" icon={GitBranch}>
        This chat’s worktree was removed, so it now reads your own folder.
        {status.keptOn && ` Its work is on the branch ${status.keptOn}.`}
      </Banner>
    );
  }
  return status?.available && view?.isBlank ? <Offer chat={chat} project={project} /> : null;
}

function Offer({ chat, project }: PaneProps): ReactNode {
  const create = useAction('worktree.create');
  const start = (): void =>
    create.mutate(
      { project, like: chat },
      { onSuccess: (made) => void openChat(made.chat).then(focusComposer, toastError) },
    );
  return (
    <div className="flex min-h-9 shrink-0 items-center justify-end gap-2 px-4 text-xs text-muted">
      <span className="truncate">Running several tasks at once?</span>
      <Button size="sm" variant="quiet" icon={GitBranch} busy={create.isPending} onClick={start}>
        Work in a worktree
      </Button>
    </div>
  );
}

type ActiveProps = PaneProps & { status: Extract<WorktreeStatus, { state: 'active' }> };

function ActiveBar({ chat, project, status }: ActiveProps): ReactNode {
  const { branch, path, unmerged, pendingSetup } = status;
  const busy = useChat(chat, (view) => view.live.busy);
  const [confirming, setConfirming] = useState(false);
  const setUp = useAction('worktree.setUp');
  const merge = useAction('worktree.planMerge');
  const remove = useAction('worktree.remove');

  const preview = (): void =>
    merge.mutate({ chat }, { onSuccess: ({ plan }) => perform({ type: 'preview-restore', plan }) });
  const removeNow = async (): Promise<void> => {
    const removed = await remove.mutateAsync({ chat, evenUnmerged: unmerged > 0 }).catch(() => undefined);
    if (!removed) return;
    toast(`Removed the worktree.${removed.keptOn ? ` Its work is on the branch ${removed.keptOn}.` : ''}`);
    await newChat(project);
  };

  return (
    <section aria-label="Worktree" className="flex min-h-9 shrink-0 items-center gap-2 border-b px-4 text-xs">
      <GitBranch size={14} className="shrink-0 text-muted" />
      <span className="shrink-0 font-mono" title={path}>
        {branch}
      </span>
      <span role="status" className="mr-1 min-w-0 truncate text-muted">
        {unmerged > 0 ? `${count(unmerged, 'file')} to merge` : 'Nothing to merge'}
      </span>
      {pendingSetup && !busy && (
        <Button size="sm" title={pendingSetup} onClick={() => setUp.mutate({ chat })}>
          Run set-up
        </Button>
      )}
      <Button
        size="sm"
        icon={GitMerge}
        disabled={busy || unmerged === 0}
        busy={merge.isPending}
        onClick={preview}
      >
        Merge
      </Button>
      <Button
        size="sm"
        variant="quiet"
        disabled={busy}
        busy={remove.isPending}
        onClick={() => setConfirming(true)}
      >
        Remove
      </Button>
      {confirming && (
        <ConfirmDialog
          title={unmerged > 0 ? 'Remove the worktree without merging it?' : 'Remove the worktree?'}
          description={`${
            unmerged > 0
              ? `Its work in ${count(unmerged, 'file')} is committed to the branch ${branch}, which stays.`
              : 'Your folder has all of its work.'
          } Ignored files in the worktree are deleted.`}
          confirm="Remove worktree"
          danger={unmerged > 0}
          onConfirm={() => void removeNow().catch(toastError)}
          onClose={() => setConfirming(false)}
        />
      )}
    </section>
  );
}
