import { Check, ListChecks, Pencil, Play } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import type { RecordOf } from '#shared/records/index.ts';
import type { ChatView } from '#shared/views/chat-view.ts';
import { call, useChat, viewOf } from '../engine/index.ts';
import { Badge, Button, CopyButton, isShortcut, Kbd, Markdown, TextArea, toastError } from '../ui/index.ts';
import { focusComposer, showPane } from '../window/window-store.ts';

/** Edits by plan record. They outlive the card, which the transcript unmounts when it scrolls away. */
const useEdits = create<Record<string, string>>(() => ({}));

function pendingPlan({ records, live, options }: ChatView): RecordOf<'plan'> | undefined {
  const last = records.findLast(({ type }) => type === 'plan' || type === 'user');
  return last?.type === 'plan' && options.plan && !live.busy ? last : undefined;
}

/** Executes the plan that waits at the end of a chat, with the user's edits. False when none waits. */
export function executePendingPlan(chat: string): boolean {
  const view = viewOf(chat);
  const plan = view && pendingPlan(view);
  if (!plan) return false;
  call('plan.execute', { chat, text: useEdits.getState()[plan.id] ?? plan.text }).then(() => {
    showPane('todos');
    focusComposer();
  }, toastError);
  return true;
}

export function PlanCard({ chat, record }: { chat: string; record: RecordOf<'plan'> }): ReactNode {
  const pending = useChat(chat, (view) => pendingPlan(view)?.id === record.id);
  const text = useEdits((edits) => edits[record.id] ?? record.text);
  const [editing, setEditing] = useState(false);
  useEffect(() => {
    if (!pending) setEditing(false);
  }, [pending]);

  return (
    <section aria-label="Plan" className="overflow-hidden rounded-xl border bg-raised shadow-card">
      <header className="flex h-10 items-center gap-2 border-b pr-2 pl-4 font-medium">
        <ListChecks size={15} className="text-warning" />
        Plan
        {text !== record.text && <Badge>edited</Badge>}
        <span className="flex-1" />
        <CopyButton text={text} />
      </header>
      <div className="px-4 py-3">
        {editing ? (
          <TextArea
            label="Plan text"
            hideLabel
            mono
            autoFocus
            rows={Math.min(20, text.split('\n').length + 2)}
            value={text}
            onChange={(event) => useEdits.setState({ [record.id]: event.target.value })}
            onKeyDown={(event) => isShortcut(event.nativeEvent, 'Mod+Enter') && executePendingPlan(chat)}
          />
        ) : (
          <Markdown text={text} />
        )}
      </div>
      {pending && (
        <footer className="flex items-center justify-end gap-2 border-t bg-sunken px-3 py-2">
          <span className="flex-1 pl-1 text-xs text-faint">Or reply to refine it.</span>
          <Button icon={editing ? Check : Pencil} onClick={() => setEditing(!editing)}>
            {editing ? 'Done editing' : 'Edit plan'}
          </Button>
          <Button
            variant="primary"
            icon={Play}
            disabled={!text.trim()}
            onClick={() => executePendingPlan(chat)}
          >
            Execute <Kbd>{editing ? 'Mod+Enter' : 'Enter'}</Kbd>
          </Button>
        </footer>
      )}
    </section>
  );
}
