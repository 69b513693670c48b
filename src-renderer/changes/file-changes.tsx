import { RotateCcw, SquareArrowOutUpRight } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { ChangedFile } from '#shared/contract/changes.ts';
import { fire, useAction, useChat, useRequest } from '../engine/index.ts';
import { DiffView } from '../review/diff/diff-view.tsx';
import type { Hunk } from '../review/diff/hunks.ts';
import type { DiffSession } from '../review/diff/session.ts';
import { useHunks } from '../review/diff/use-hunks.ts';
import { FileHeader } from '../review/file-browser.tsx';
import { HunkBars } from '../review/hunk-bars.tsx';
import { useKeys } from '../review/key-scope.tsx';
import { LineComments } from '../review/line-comments.tsx';
import { Button, IconButton, Loaded, toast } from '../ui/index.ts';
import { perform } from '../window/window-store.ts';
import { previewRestore, updateChanges, useChangesState } from './changes-store.ts';

const ABSOLUTE = /^([/\\]|[a-z]:)/i;

/** What the chat did to one file. */
export function FileChanges({ chat, file }: { chat: string; file: ChangedFile }): ReactNode {
  const { path } = file;
  const { range, comments } = useChangesState(chat);
  const root = useChat(chat, (view) => view.worktree ?? view.project);
  const busy = useChat(chat, ({ live }) => live.busy);
  const texts = useRequest('changes.file', { chat, range, path });
  const [revertedLine, setRevertedLine] = useState(0);
  const reverting = useAction('changes.revert');
  // Two branches are only compared: neither need be what is on disk.
  const canRevert = range.kind !== 'between' && !busy;

  const revert = (part?: { version: string; hunk: Hunk }): void => {
    if (!canRevert || reverting.isPending) return;
    setRevertedLine(part?.hunk.after.start ?? 0);
    reverting.mutateAsync({ chat, range, path, part }).then(
      ({ plan }) => {
        if (plan) return perform({ type: 'preview-restore', plan });
        const action = { label: 'Take it back', run: () => previewRestore(chat, { kind: 'redo' }) };
        toast(part ? `Reverted a change in ${path}` : `Reverted ${path}`, { action });
      },
      () => {},
    );
  };
  const open = (line?: number): void =>
    fire('host.openFile', { path: ABSOLUTE.test(path) ? path : `${root}/${path}`, line });
  useKeys({ 'Shift+X': () => revert() });

  return (
    <>
      <FileHeader file={file}>
        {file.kind !== 'deleted' && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label="Open in your editor"
            shortcut="O"
            onClick={() => open()}
          />
        )}
        {canRevert && (
          <IconButton icon={RotateCcw} label="Revert file" shortcut="Shift+X" onClick={() => revert()} />
        )}
      </FileHeader>
      <Loaded query={texts}>
        {({ version, ...sides }) => (
          <DiffView {...sides} path={path} commentable>
            {(session) => (
              <>
                <HunkActions
                  session={session}
                  revertedLine={revertedLine}
                  hasBars={file.kind === 'modified'}
                  onRevert={canRevert ? (hunk) => revert({ version, hunk }) : undefined}
                  onOpen={open}
                />
                <LineComments
                  session={session}
                  path={path}
                  comments={comments.filter((comment) => comment.path === path)}
                  onChange={(change) =>
                    updateChanges(chat, (state) => ({ comments: change(state.comments) }))
                  }
                />
              </>
            )}
          </DiffView>
        )}
      </Loaded>
    </>
  );
}

interface HunkActionsProps {
  session: DiffSession;
  /** A revert loads the file again, and the user goes on from where it was. */
  revertedLine: number;
  hasBars: boolean;
  onRevert?: (hunk: Hunk) => void;
  onOpen: (line: number) => void;
}

function HunkActions({ session, revertedLine, hasBars, onRevert, onOpen }: HunkActionsProps): ReactNode {
  const { ready, hunks, current } = useHunks(session);
  const resume = useEffectEvent(() => {
    const next = hunks.find(({ after }) => after.start >= revertedLine) ?? hunks.at(-1);
    if (next) session.goTo(next.after.start);
  });
  useEffect(() => resume(), [session, ready]);
  const currentHunk = hasBars ? hunks[current] : undefined;
  useKeys({
    X: () => currentHunk && onRevert?.(currentHunk),
    O: () => onOpen(session.state.getState().line),
  });
  if (!hasBars) return null;
  return (
    <HunkBars session={session}>
      {(hunk, tabIndex) =>
        onRevert && (
          <Button
            variant="quiet"
            size="sm"
            icon={RotateCcw}
            tabIndex={tabIndex}
            onClick={() => onRevert(hunk)}
          >
            Revert
          </Button>
        )
      }
    </HunkBars>
  );
}
