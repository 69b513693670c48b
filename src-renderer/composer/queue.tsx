import { CornerDownRight, Paperclip, Pencil, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { QueuedMessage } from '#shared/views/chat-view.ts';
import { call, fire, useChat } from '../engine/index.ts';
import { Badge, Button, IconButton, isShortcut, TextArea, toastError } from '../ui/index.ts';
import { focusComposer } from '../window/window-store.ts';
import { putBack } from './drafts.ts';

/** The messages that wait for the run's next step. */
export function Queue({ chat }: { chat: string }): ReactNode {
  const { queue = [], busy } = useChat(chat, ({ live }) => ({ queue: live.queue, busy: live.busy })) ?? {};
  const [editing, setEditing] = useState<QueuedMessage>();
  if (queue.length === 0 && !editing) return null;

  const sendNow = async (): Promise<void> => {
    focusComposer();
    if (busy) await call('chat.cancel', { chat });
    await call('chat.continue', { chat });
  };

  const finishEditing = (text?: string): void => {
    setEditing(undefined);
    focusComposer();
    if (!editing || text === undefined || text === editing.text) return;
    // The run may have taken the message meanwhile. The new wording then goes to the composer.
    call('chat.editQueued', { chat, id: editing.id, text: text.trim() || null }).catch((error: unknown) => {
      putBack(chat, { text, images: [], attachments: [] });
      toastError(error);
    });
  };

  return (
    <section
      aria-label="Queued messages"
      className="mx-3 rounded-t-xl border border-b-0 bg-surface py-1 pr-1 pl-3"
    >
      <div className="flex items-center justify-between gap-2 text-xs text-faint">
        {busy ? 'Queued for the next step' : 'Not sent yet'}
        <Button size="sm" variant="quiet" onClick={() => void sendNow().catch(toastError)}>
          {busy ? 'Interrupt and send' : 'Send now'}
        </Button>
      </div>
      <ul className="max-h-32 overflow-y-auto">
        {queue
          .filter(({ id }) => id !== editing?.id)
          .map((message) => {
            const enclosed = (message.images?.length ?? 0) + (message.attachments?.length ?? 0);
            return (
              <li key={message.id} className="flex h-7 items-center gap-1 pr-0.5">
                <CornerDownRight size={14} className="mr-1 text-faint" />
                <span className="flex-1 truncate">{message.text.slice(0, 300)}</span>
                {enclosed > 0 && (
                  <Badge>
                    <Paperclip size={11} />
                    {enclosed}
                  </Badge>
                )}
                <IconButton
                  size="sm"
                  icon={Pencil}
                  label="Edit queued message"
                  onClick={() => setEditing(message)}
                />
                <IconButton
                  size="sm"
                  icon={X}
                  label="Remove queued message"
                  onClick={() => {
                    fire('chat.editQueued', { chat, id: message.id, text: null });
                    focusComposer();
                  }}
                />
              </li>
            );
          })}
      </ul>
      {editing && (
        <TextArea
          key={editing.id}
          label="Queued text"
          hideLabel
          hint="Enter saves, and Esc leaves it as it was."
          autoFocus
          rows={2}
          className="mr-2 mb-1"
          defaultValue={editing.text}
          onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
          onKeyDown={(event) => {
            const saves = isShortcut(event, 'Enter');
            if (event.nativeEvent.isComposing || !(saves || event.key === 'Escape')) return;
            event.preventDefault();
            finishEditing(saves ? event.currentTarget.value : undefined);
          }}
        />
      )}
    </section>
  );
}
