import { Check, FileX, Info, TriangleAlert, Undo2, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { ProposedFile } from '#shared/approvals.ts';
import type { ChangedFile, FileTexts } from '#shared/contract/changes.ts';
import type { ProposalCheck } from '#shared/contract/diagnostics.ts';
import { useRequest } from '../engine/index.ts';
import { Banner, Button, IconButton, Loaded, Tooltip } from '../ui/index.ts';
import { ConflictBars } from './conflict-bars.tsx';
import { DiffView } from './diff/diff-view.tsx';
import { countLines, keyOf, locate, type Hunk } from './diff/hunks.ts';
import type { DiffSession } from './diff/session.ts';
import { useHunks } from './diff/use-hunks.ts';
import { isUnresolved, updateFile, type DraftKey, type FileDraft } from './drafts.ts';
import { FileHeader } from './file-browser.tsx';
import { Bar, HunkBars } from './hunk-bars.tsx';
import { useKeys } from './key-scope.tsx';
import { LineComments } from './line-comments.tsx';
import { CheckBadge, Problems } from './problems.tsx';

interface FileReviewProps {
  draftKey: DraftKey;
  file: ProposedFile & ChangedFile;
  draft: FileDraft;
  check?: ProposalCheck;
  /** The user has been through this file. */
  onDone: () => void;
}

export function FileReview(props: FileReviewProps): ReactNode {
  const { draftKey, file, draft, check, onDone } = props;
  const texts = useProposedTexts(file);
  const [resets, setResets] = useState(0);
  const judge = (verdict: FileDraft['verdict']): void => {
    updateFile(draftKey, file, () => ({ verdict }));
    if (verdict) onDone();
  };
  const reset = (): void => {
    updateFile(draftKey, file, () => ({ edited: undefined, kept: [], dropped: [] }));
    setResets(resets + 1);
  };
  const dropped = draft.verdict === 'dropped';
  useKeys({ 'Shift+A': () => judge('kept'), 'Shift+X': () => judge(dropped ? undefined : 'dropped') });

  return (
    <>
      <FileHeader file={file} badge={<CheckBadge check={check} />}>
        {draft.edited && <IconButton icon={Undo2} label="Go back to the proposal" onClick={reset} />}
        <IconButton
          icon={X}
          label="Drop file"
          shortcut="Shift+X"
          aria-pressed={dropped}
          onClick={() => judge(dropped ? undefined : 'dropped')}
        />
        <IconButton
          icon={Check}
          label="Keep file"
          shortcut="Shift+A"
          aria-pressed={draft.verdict === 'kept'}
          onClick={() => judge('kept')}
        />
      </FileHeader>
      {file.warning && (
        <Banner tone="warning" icon={TriangleAlert}>
          {file.warning}
        </Banner>
      )}
      {dropped && (
        <Banner tone="neutral" icon={FileX}>
          Dropped: this file will stay as it is.
        </Banner>
      )}
      <Loaded query={texts}>{(loaded) => <Proposal key={resets} {...props} texts={loaded} />}</Loaded>
    </>
  );
}

function useProposedTexts({ before, after }: ProposedFile): {
  data: FileTexts | undefined;
  error: Error | null;
  refetch: () => unknown;
} {
  const old = useRequest('blob.text', { blob: before ?? '' }, { enabled: !!before, staleTime: Infinity });
  const next = useRequest('blob.text', { blob: after ?? '' }, { enabled: !!after, staleTime: Infinity });
  const loading = old.isLoading || next.isLoading;
  // Text that replaces a binary file can still be read, though not compared.
  const binary = next.data === null || (old.data === null && !after);
  return {
    data: loading ? undefined : { before: old.data ?? null, after: next.data ?? null, binary },
    error: old.error ?? next.error,
    refetch: () => [old, next].filter(({ error }) => error).map((query) => query.refetch()),
  };
}

/** Monaco gives every line the same ending, so endings cannot tell an edited text from an untouched one. */
function sameLines(a: string | null, b: string | null): boolean {
  return a?.replaceAll('\r\n', '\n') === b?.replaceAll('\r\n', '\n');
}

type ProposalProps = FileReviewProps & { texts: FileTexts };

function Proposal(props: ProposalProps): ReactNode {
  const { draftKey, file, draft, check, texts } = props;
  const [start] = useState(draft.edited?.text ?? texts.after);
  const replacesBinary = file.kind === 'modified' && !texts.binary && texts.before === null;
  const editable = texts.after !== null && !replacesBinary && draft.verdict !== 'dropped';
  const saveText = (text: string): void => {
    const edited = sameLines(text, texts.after)
      ? undefined
      : { text, asBefore: sameLines(text, texts.before) };
    updateFile(draftKey, file, () => ({ edited }));
  };
  return (
    <>
      {!texts.binary && sameLines(texts.before, texts.after) && (
        <Banner tone="neutral" icon={Info}>
          Only the line endings or the encoding change.
        </Banner>
      )}
      {replacesBinary && (
        <Banner tone="warning" icon={TriangleAlert}>
          This text replaces a file that is not text.
        </Banner>
      )}
      <DiffView {...texts} path={file.path} after={start} editable={editable} onEdit={saveText} commentable>
        {(session) => (
          <>
            <Counting {...props} session={session} />
            {editable && file.conflict && <ConflictBars session={session} />}
            {editable && file.kind === 'modified' && !isUnresolved(file, draft) && (
              <HunkChoices {...props} session={session} />
            )}
            {check && (
              <Problems
                key={check.problems.length}
                session={session}
                problems={check.problems}
                proposed={texts.after ?? ''}
              />
            )}
            <LineComments
              session={session}
              path={file.path}
              comments={draft.comments}
              onChange={(change) =>
                updateFile(draftKey, file, ({ comments }) => ({ comments: change(comments) }))
              }
            />
          </>
        )}
      </DiffView>
    </>
  );
}

/** Keeps the file list's counts in step with the editor. */
function Counting({ draftKey, file, session }: ProposalProps & { session: DiffSession }): null {
  const { ready, hunks } = useHunks(session);
  const save = useEffectEvent(() => updateFile(draftKey, file, () => ({ counts: countLines(hunks) })));
  useEffect(() => (ready ? save() : undefined), [ready, hunks]);
  return null;
}

function HunkChoices({
  draftKey,
  file,
  draft,
  session,
  onDone,
}: ProposalProps & { session: DiffSession }): ReactNode {
  const { ready, hunks, current } = useHunks(session);
  const isKept = (hunk: Hunk): boolean => draft.verdict === 'kept' || draft.kept.includes(keyOf(hunk));

  const moveOn = (from: Hunk): void => {
    const { hunks: left = [] } = session.state.getState();
    const open = left.filter((hunk) => keyOf(hunk) !== keyOf(from) && !isKept(hunk));
    const next = open.find(({ before }) => before.start > from.before.start) ?? open[0];
    if (next) return session.goTo(next.after.start);
    updateFile(draftKey, file, () => ({ verdict: left.length > 0 ? 'kept' : undefined }));
    onDone();
  };
  const keep = (hunk?: Hunk): void => {
    if (!hunk) return;
    updateFile(draftKey, file, ({ kept }) => ({ kept: [...kept, keyOf(hunk)] }));
    moveOn(hunk);
  };
  const drop = (hunk?: Hunk): void => {
    const taken = hunk && session.drop(hunk);
    if (!taken) return;
    updateFile(draftKey, file, ({ dropped }) => ({
      dropped: [...dropped.filter((other) => keyOf(other) !== keyOf(taken)), taken],
    }));
    moveOn(hunk);
  };
  const stillDropped = (ready ? draft.dropped : []).flatMap((dropped) => {
    const span = locate(hunks, dropped.before);
    return span ? [{ dropped, line: span.start }] : [];
  });
  const last = stillDropped.at(-1);
  useKeys({
    A: () => keep(hunks[current]),
    X: () => drop(hunks[current]),
    U: () => last && session.bringBack(last.dropped),
  });

  return (
    <>
      <HunkBars session={session}>
        {(hunk, tabIndex) => (
          <>
            <Tooltip label="Leave these lines as they were" shortcut="X">
              <Button variant="quiet" size="sm" icon={X} tabIndex={tabIndex} onClick={() => drop(hunk)}>
                Drop
              </Button>
            </Tooltip>
            <Tooltip label="Take this change and go to the next" shortcut="A">
              <Button variant="quiet" size="sm" icon={Check} tabIndex={tabIndex} onClick={() => keep(hunk)}>
                {isKept(hunk) ? <span className="text-success">Kept</span> : 'Keep'}
              </Button>
            </Tooltip>
          </>
        )}
      </HunkBars>
      {stillDropped
        .toSorted((a, b) => a.line - b.line)
        .map(({ dropped, line }) => (
          <Bar key={keyOf(dropped)} session={session} line={line} label="Dropped change">
            <Button variant="quiet" size="sm" icon={Undo2} onClick={() => session.bringBack(dropped)}>
              Bring back
            </Button>
          </Bar>
        ))}
    </>
  );
}
