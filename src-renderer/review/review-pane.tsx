import { CheckCheck, FileCheck, Check, MessageSquare, Pencil, TriangleAlert } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { ProposedFile } from '#shared/approvals.ts';
import type { ChangedFile } from '#shared/contract/changes.ts';
import type { ProposalCheck } from '#shared/contract/diagnostics.ts';
import { count } from '#shared/words.ts';
import { useAction, useChat, useRequest } from '../engine/index.ts';
import { Button, DiffStat, EmptyState, LoadingState, Tooltip, totalOf } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { showPane } from '../window/window-store.ts';
import {
  answerOf,
  draftKeyOf,
  draftOf,
  forgetReview,
  isDropped,
  isUnresolved,
  updateFile,
  updateReview,
  useReviewDraft,
  type FileDraft,
  type ReviewDraft,
} from './drafts.ts';
import { FileBrowser } from './file-browser.tsx';
import { FileReview } from './file-review.tsx';
import { KeyScope, useFocusScope, useKeys } from './key-scope.tsx';
import { KeysHelp, type KeyHelp } from './keys-help.tsx';
import { reviewOf, type PendingReview } from './pending.ts';
import { CheckBadge } from './problems.tsx';

type ListedFile = ProposedFile & ChangedFile;

const KEYS: KeyHelp[] = [
  ['Keep or drop the change', 'A', 'X'],
  ['Bring back the last dropped', 'U'],
  ['Keep or drop the file', 'Shift+A', 'Shift+X'],
  ['Write a note', 'R'],
  ['Approve', 'Y', 'Mod+Enter'],
  ['Reject', 'N'],
];

export function ReviewPane({ chat }: PaneProps): ReactNode {
  const review = useChat(chat, reviewOf);
  if (!review) {
    return (
      <EmptyState
        icon={FileCheck}
        title="Nothing to review"
        action={<Button onClick={() => showPane('changes')}>See what has changed</Button>}
      >
        Edits wait here before they are written. Keep, drop or rewrite any part of them.
      </EmptyState>
    );
  }
  return (
    <KeyScope aria-label="Review">
      <Review key={`${chat}:${review.id}`} chat={chat} review={review} />
    </KeyScope>
  );
}

function Review({ chat, review }: { chat: string; review: PendingReview }): ReactNode {
  const draftKey = draftKeyOf(chat, review.files);
  const draft = useReviewDraft(draftKey);
  const checks = useRequest('diagnostics.proposal', { chat, approval: review.id }, { staleTime: Infinity });

  if (!draft) return <LoadingState />;

  const files = review.files.map((file): ListedFile => {
    const { edited, counts } = draftOf(draft, file);
    const kind = file.before === null ? 'created' : file.after === null ? 'deleted' : 'modified';
    return { ...file, kind, ...(edited && counts) };
  });
  const selected =
    files.find(({ path }) => path === draft.selected) ?? files.find(({ warning }) => warning) ?? files[0];
  if (!selected) return null;

  const taken = files.filter((file) => !isDropped(draftOf(draft, file)));
  const select = ({ path }: ListedFile): void => updateReview(draftKey, () => ({ selected: path }));
  const judge = (file: ListedFile, verdict: FileDraft['verdict']): void =>
    updateFile(draftKey, file, () => ({ verdict }));
  const checkOf = (file: ListedFile): ProposalCheck | undefined =>
    checks.data?.find(({ path }) => path === file.path);
  const canApprove = taken.length > 0 && !taken.some((file) => isUnresolved(file, draftOf(draft, file)));
  const isIn = (file: ListedFile): boolean => draftOf(draft, file).verdict !== 'dropped';

  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-3.5">
        <h2 className="truncate font-medium">
          {taken.length < files.length && `${taken.length} of `}
          {count(files.length, 'file')} to write
        </h2>
        <DiffStat {...totalOf(taken)} />
        {review.subAgent && <span className="truncate text-xs text-faint">from {review.subAgent}</span>}
        <div className="ml-auto flex shrink-0 items-center gap-0.5">
          {checks.isLoading && (
            <span className="mr-1 text-xs text-faint transition-opacity delay-300 starting:opacity-0">
              Checking…
            </span>
          )}
          {checks.error && (
            <CheckBadge check={{ path: '', checked: false, note: checks.error.message, problems: [] }} />
          )}
          {files.length > 1 && (
            <Button
              variant="quiet"
              size="sm"
              icon={CheckCheck}
              onClick={() => files.forEach((file) => judge(file, files.every(isIn) ? 'dropped' : undefined))}
            >
              {files.every(isIn) ? 'Untick all' : 'Tick all'}
            </Button>
          )}
          <KeysHelp keys={KEYS} />
        </div>
      </div>
      <FileBrowser
        files={files}
        selected={selected}
        onSelect={select}
        ticks={
          files.length > 1
            ? { label: 'Write', has: isIn, toggle: (file) => judge(file, isIn(file) ? 'dropped' : undefined) }
            : undefined
        }
        marks={(file) => <Marks file={file} draft={draftOf(draft, file)} check={checkOf(file)} />}
      >
        <FileReview
          key={selected.path}
          draftKey={draftKey}
          file={selected}
          draft={draftOf(draft, selected)}
          check={checkOf(selected)}
          onDone={() => select(files[files.indexOf(selected) + 1] ?? selected)}
        />
      </FileBrowser>
      <Verdict chat={chat} review={review} draft={draft} canApprove={canApprove} />
    </>
  );
}

function Marks({
  file,
  draft,
  check,
}: {
  file: ProposedFile;
  draft: FileDraft;
  check?: ProposalCheck;
}): ReactNode {
  return (
    <>
      <CheckBadge check={check} brief />
      {file.warning && (
        <TriangleAlert size={14} role="img" aria-label={file.warning} className="text-warning" />
      )}
      {draft.comments.length > 0 && (
        <MessageSquare size={13} role="img" aria-label="has comments" className="text-accent" />
      )}
      {draft.edited && <Pencil size={13} role="img" aria-label="edited" className="text-accent" />}
      {draft.verdict === 'kept' && <Check size={14} role="img" aria-label="kept" className="text-success" />}
    </>
  );
}

interface VerdictProps {
  chat: string;
  review: PendingReview;
  draft: ReviewDraft;
  canApprove: boolean;
}

function Verdict({ chat, review, draft, canApprove }: VerdictProps): ReactNode {
  const draftKey = draftKeyOf(chat, review.files);
  const note = useRef<HTMLTextAreaElement>(null);
  const { mutateAsync, isPending, isSuccess } = useAction('chat.answer');
  const focusScope = useFocusScope();
  const answered = isPending || isSuccess;
  const answer = (approved: boolean): void => {
    if (answered || (approved && !canApprove)) return;
    mutateAsync({ chat, approval: review.id, answer: answerOf(draft, review.files, approved) }).then(
      () => forgetReview(draftKey),
      () => {},
    );
  };
  useKeys({
    Y: () => answer(true),
    // Elsewhere this key posts a comment, and that habit must not write the files.
    'Mod+Enter': () => (document.activeElement?.matches('[data-comment]') ? focusScope() : answer(true)),
    N: () => answer(false),
    R: () => note.current?.focus(),
  });

  return (
    <div className="flex shrink-0 items-end gap-2 border-t bg-surface p-2.5">
      <textarea
        ref={note}
        aria-label="Reason"
        placeholder="Reason or note for the agent"
        value={draft.note}
        onChange={({ target }) => updateReview(draftKey, () => ({ note: target.value }))}
        className="field field-sizing-content max-h-32 min-w-0 flex-1 resize-none py-1.25 placeholder:truncate"
      />
      <Tooltip label="Write nothing" shortcut="N">
        <Button disabled={answered} onClick={() => answer(false)}>
          Reject
        </Button>
      </Tooltip>
      <Tooltip label="Write what is shown" shortcut="Y">
        <Button variant="primary" disabled={answered || !canApprove} onClick={() => answer(true)}>
          Approve
        </Button>
      </Tooltip>
    </div>
  );
}
