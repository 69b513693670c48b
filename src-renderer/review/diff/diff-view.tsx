import { Binary } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { Badge, EmptyState, ErrorBoundary, LoadingState } from '../../ui/index.ts';
import { lazyExport } from '../../window/lazy-export.tsx';
import { useKeys } from '../key-scope.tsx';
import type { DiffSession, DiffTexts } from './session.ts';
import { useHunks } from './use-hunks.ts';

const DiffEditor = lazyExport(() => import('./diff-editor.tsx'), 'DiffEditor', LoadingState);

interface DiffViewProps extends DiffTexts {
  binary?: boolean;
  /** Lets the user type in the new text. The editor starts again when `before` or `after` changes. */
  editable?: boolean;
  onEdit?: (text: string) => void;
  commentable?: boolean;
  /** What lies between the lines: `HunkBars`, `LineComments` or any other `Zone`. */
  children?: (session: DiffSession) => ReactNode;
}

/** One file's diff in Monaco, which loads when the first one is shown. */
export function DiffView(props: DiffViewProps): ReactNode {
  const { binary, editable = false, commentable, onEdit, children, ...texts } = props;
  const [session, setSession] = useState<DiffSession>();
  useEffect(() => session?.setEditable(editable), [session, editable]);
  const report = useEffectEvent((edited: DiffSession) => onEdit?.(edited.text));
  useEffect(() => session?.onEdit(() => report(session)), [session]);
  const turnPage = (by: number): void => session?.scrollBy(by * 0.8 * session.view.getLayoutInfo().height);
  useKeys({
    E: () => session?.view.focus(),
    W: () => session?.toggleFolding(),
    PageDown: () => turnPage(1),
    PageUp: () => turnPage(-1),
  });

  if (binary) {
    return (
      <EmptyState icon={Binary} title="This is not a text file">
        It has no lines to compare, so it is taken whole or not at all.
      </EmptyState>
    );
  }
  return (
    <div
      className="relative min-h-0 flex-1 overflow-clip bg-canvas"
      data-diff={commentable ? 'commentable' : ''}
    >
      <ErrorBoundary>
        <DiffEditor {...texts} onSession={setSession} />

        {session && children?.(session)}
        {session && <Progress session={session} />}
      </ErrorBoundary>
    </div>
  );
}

function Progress({ session }: { session: DiffSession }): ReactNode {
  const { ready, hunks } = useHunks(session);
  if (ready && hunks.length > 0) return null;
  return (
    <Badge
      role="status"
      className="absolute right-4 bottom-3 z-20 transition-opacity delay-300 starting:opacity-0"
    >
      {ready ? 'No lines differ' : 'Comparing…'}
    </Badge>
  );
}
