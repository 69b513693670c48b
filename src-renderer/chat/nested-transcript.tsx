import { useState, type ReactNode } from 'react';
import { loadOlder, useChatError } from '../engine/chat-views.ts';
import { useChat } from '../engine/index.ts';
import { Button, toastError } from '../ui/index.ts';
import { Progress } from './progress.tsx';
import { RowView } from './rows/row-view.tsx';
import { useRows } from './use-rows.ts';

const ROWS_PER_STEP = 40;

export const renderNestedTranscript = (chat: string): ReactNode => <NestedTranscript chat={chat} />;

/** A sub-agent's chat, inside the row that started it. It shows its end, live. */
function NestedTranscript({ chat }: { chat: string }): ReactNode {
  const rows = useRows(chat);
  const hasOlder = useChat(chat, (view) => view.hasOlder);
  const error = useChatError(chat);
  const [shown, setShown] = useState(ROWS_PER_STEP);
  if (error) return <p className="text-faint">{error.message}</p>;

  const showEarlier = (): void => {
    setShown(shown + ROWS_PER_STEP);
    if (hasOlder && rows.length < shown + ROWS_PER_STEP) loadOlder(chat).catch(toastError);
  };

  return (
    <div
      role="group"
      aria-label="Sub-agent"
      tabIndex={0}
      className="-ml-1.5 flex max-h-96 flex-col-reverse overflow-y-auto px-1.5"
    >
      <div>
        {(hasOlder || rows.length > shown) && (
          <Button size="sm" variant="quiet" onClick={showEarlier}>
            Show earlier steps
          </Button>
        )}
        {rows.slice(-shown).map((row) => (
          <RowView key={row.key} chat={chat} row={row} nested />
        ))}
        <Progress chat={chat} />
      </div>
    </div>
  );
}
