import { FileDiff, GitCommitHorizontal, GitCompareArrows, MessageSquare, Redo2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ChangeList } from '#shared/contract/changes.ts';
import type { LineComment } from '#shared/contract/chats.ts';
import { count } from '#shared/words.ts';
import { useAction, useChat, useRequest } from '../engine/index.ts';
import { finishedComments } from '../review/comments.ts';
import { FileBrowser } from '../review/file-browser.tsx';
import { KeyScope, useKeys } from '../review/key-scope.tsx';
import { KeysHelp, type KeyHelp } from '../review/keys-help.tsx';
import {
  Banner,
  Button,
  DiffStat,
  EmptyState,
  IconButton,
  Loaded,
  Segmented,
  Tooltip,
  totalOf,
} from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { Caveats } from './caveats.tsx';
import { previewRestore, updateChanges, useChangesState } from './changes-store.ts';
import { CommitDialog } from './commit-dialog.tsx';
import { FileChanges } from './file-changes.tsx';

const KEYS: KeyHelp[] = [
  ['Revert the change', 'X'],
  ['Revert the file', 'Shift+X'],
  ['Open in your editor', 'O'],
  ['Send the comments', 'Mod+Enter'],
];

const RANGES = [
  { value: 'turn', label: 'This turn' },
  { value: 'chat', label: 'This chat' },
] as const;

const NOTHING = {
  turn: 'No changes in this turn',
  chat: 'No changes yet',
  since: 'No changes since then',
  between: 'The files are the same',
};

export function ChangesPane({ chat }: PaneProps): ReactNode {
  const { range, rangeLabel } = useChangesState(chat);
  const list = useRequest('changes.list', { chat, range });
  const busy = useChat(chat, ({ live }) => live.busy);
  const [committing, setCommitting] = useState(false);
  const { files = [], canUndo, canRedo, canCommit } = list.data ?? {};
  const showRange = (kind: string): void =>
    updateChanges(chat, () => ({
      range: { kind: kind === 'turn' ? 'turn' : 'chat' },
      rangeLabel: undefined,
    }));

  return (
    <KeyScope aria-label="Changed files">
      <div className="@container flex h-10 shrink-0 items-center gap-0.5 border-b px-2">
        <Segmented<string> label="Range" value={range.kind} options={RANGES} onChange={showRange} />
        <div className="flex-1" />
        <IconButton
          icon={Undo2}
          label="Undo"
          disabled={busy || !canUndo}
          onClick={() => previewRestore(chat, { kind: 'undo' })}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          disabled={busy || !canRedo}
          onClick={() => previewRestore(chat, { kind: 'redo' })}
        />
        <KeysHelp keys={KEYS} />
        {canCommit && range.kind !== 'between' && (
          <Tooltip label="Commit the files that you choose">
            <Button
              size="sm"
              icon={GitCommitHorizontal}
              disabled={busy || files.length === 0}
              className="ml-1"
              onClick={() => setCommitting(true)}
            >
              <span className="@max-sm:sr-only">Commit…</span>
            </Button>
          </Tooltip>
        )}
      </div>
      {rangeLabel && <Banner icon={GitCompareArrows}>{rangeLabel}</Banner>}
      <Loaded query={list}>{(changes) => <ChangedFiles chat={chat} changes={changes} />}</Loaded>
      <SendComments chat={chat} />
      {committing && <CommitDialog chat={chat} files={files} onClose={() => setCommitting(false)} />}
    </KeyScope>
  );
}

function ChangedFiles({ chat, changes }: { chat: string; changes: ChangeList }): ReactNode {
  const { files, summary, caveats } = changes;
  const state = useChangesState(chat);
  const selected = files.find(({ path }) => path === state.selected) ?? files[0];
  if (!selected) {
    return (
      <>
        <Caveats caveats={caveats} />
        <EmptyState icon={FileDiff} title={NOTHING[state.range.kind]}>
          What edits and commands change shows here as one diff, to revert, comment on or commit.
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <div className="flex shrink-0 items-center justify-between gap-3 border-b px-3.5 py-1.5 text-xs text-muted">
        {summary.text}
        <DiffStat {...totalOf(files)} />
      </div>
      <Caveats caveats={caveats} />
      <FileBrowser
        files={files}
        selected={selected}
        onSelect={({ path }) => updateChanges(chat, () => ({ selected: path }))}
        marks={(file) =>
          state.comments.some(({ path }) => path === file.path) && (
            <MessageSquare size={13} role="img" aria-label="has comments" className="text-accent" />
          )
        }
      >
        <FileChanges key={`${chat}:${selected.path}`} chat={chat} file={selected} />
      </FileBrowser>
    </>
  );
}

function messageOf(comments: LineComment[]): string {
  const quoted = comments.map(({ path, line, code, text }) => `${path}:${line}\n> ${code.trim()}\n${text}`);
  return ['My comments on your changes:', ...quoted].join('\n\n');
}

function SendComments({ chat }: { chat: string }): ReactNode {
  const comments = finishedComments(useChangesState(chat).comments);
  const { mutate, isPending } = useAction('chat.send');
  const clear = (): void => updateChanges(chat, () => ({ comments: [] }));
  const send = (): void => {
    if (comments.length > 0 && !isPending) mutate({ chat, text: messageOf(comments) }, { onSuccess: clear });
  };
  useKeys({ 'Mod+Enter': send });

  if (comments.length === 0) return null;
  return (
    <div className="flex shrink-0 items-center justify-end gap-2 border-t bg-surface p-2.5">
      <Button variant="quiet" onClick={clear}>
        Discard
      </Button>
      <Button variant="primary" busy={isPending} onClick={send}>
        Send {count(comments.length, 'comment')}
      </Button>
    </div>
  );
}
