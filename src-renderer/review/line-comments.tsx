import { MessageSquare, Trash2 } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { IconButton } from '../ui/index.ts';
import { shiftLine, type DraftComment } from './comments.ts';
import type { DiffSession, LineShift } from './diff/session.ts';
import { Zone } from './diff/zone.tsx';
import { useFocusScope, useKeys } from './key-scope.tsx';

interface LineCommentsProps {
  session: DiffSession;
  path: string;
  /** Those of this file. */
  comments: DraftComment[];
  onChange: (change: (comments: DraftComment[]) => DraftComment[]) => void;
}

/** Comments under their lines. A click in the margin or C starts one, and each is saved as it is typed. */
export function LineComments({ session, path, comments, onChange }: LineCommentsProps): ReactNode {
  const [writing, setWriting] = useState<string>();

  const start = (line: number): void => {
    const existing = comments.find((comment) => comment.line === line);
    const id = existing?.id ?? crypto.randomUUID();
    if (!existing) onChange((all) => [...all, { id, path, line, code: session.lineText(line), text: '' }]);
    setWriting(id);
  };
  const onRequest = useEffectEvent(start);
  const onEdit = useEffectEvent((shifts: LineShift[]) =>
    onChange((all) => all.map((comment) => ({ ...comment, line: shiftLine(comment.line, shifts) }))),
  );
  useKeys({ C: () => session.requestComment(session.state.getState().line) });
  useEffect(() => session.onCommentRequest((line) => onRequest(line)), [session]);
  useEffect(() => session.onEdit((shifts) => onEdit(shifts)), [session]);

  return comments.map((comment) => (
    <Zone key={comment.id} session={session} afterLine={comment.line} order={1}>
      <CommentBox
        comment={comment}
        isWriting={comment.id === writing}
        onText={(text) =>
          onChange((all) => all.map((one) => (one.id === comment.id ? { ...one, text } : one)))
        }
        onDone={() => setWriting((id) => (id === comment.id ? undefined : id))}
        onDelete={() => onChange((all) => all.filter(({ id }) => id !== comment.id))}
      />
    </Zone>
  ));
}

interface CommentBoxProps {
  comment: DraftComment;
  isWriting: boolean;
  onText: (text: string) => void;
  onDone: () => void;
  onDelete: () => void;
}

function CommentBox({ comment, isWriting, onText, onDone, onDelete }: CommentBoxProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const focusScope = useFocusScope();
  useEffect(() => {
    if (isWriting) field.current?.focus({ preventScroll: true });
  }, [isWriting]);

  return (
    <div className="bg-canvas px-3 py-1.5">
      <div className="flex items-start gap-2 rounded-lg border border-line-strong bg-raised py-1 pr-1 pl-2.5 shadow-card focus-within:border-accent">
        <MessageSquare size={14} className="mt-1.25 text-accent" />
        <textarea
          ref={field}
          data-comment
          aria-label={`Comment on line ${comment.line}`}
          placeholder="Tell the agent about this line"
          value={comment.text}
          onChange={({ target }) => onText(target.value)}
          onBlur={() => (comment.text.trim() ? onDone() : onDelete())}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            focusScope();
          }}
          className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none py-0.5 outline-none"
        />
        <IconButton
          icon={Trash2}
          size="sm"
          label="Delete comment"
          onClick={() => {
            focusScope();
            onDelete();
          }}
        />
      </div>
    </div>
  );
}
