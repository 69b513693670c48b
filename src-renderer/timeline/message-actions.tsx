import { Pencil, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ForkPoint } from '#shared/contract/timeline.ts';
import type { RecordOf } from '#shared/records/index.ts';
import { call, useChat } from '../engine/index.ts';
import { Button, Dialog, IconButton, isShortcut, Switch, TextArea, toastError } from '../ui/index.ts';
import { lazyExport } from '../window/lazy-export.tsx';
import { insertIntoComposer } from '../window/window-store.ts';

const RestoreDialog = lazyExport(() => import('../changes/restore-dialog.tsx'), 'RestoreDialog');

interface MessageActionsProps {
  chat: string;
  record: RecordOf<'user' | 'assistant'>;
}

/** Edits a message, or retries an answer. Either way the old one stays, as a branch. */
export function MessageActions({ chat, record }: MessageActionsProps): ReactNode {
  const busy = useChat(chat, ({ live }) => live.busy);
  const [point, setPoint] = useState<ForkPoint>();
  const isEdit = record.type === 'user';

  const begin = async (): Promise<void> => {
    const found = await call('timeline.forkPoint', { chat, message: record.id });
    if (isEdit || found.changedFiles) return setPoint(found);
    await call('timeline.branch', { chat, record: found.record });
    await call('chat.continue', { chat });
  };
  return (
    <>
      <IconButton
        size="sm"
        icon={isEdit ? Pencil : RefreshCw}
        label={isEdit ? 'Edit as a new branch' : 'Retry as a new branch'}
        disabled={busy}
        onClick={() => void begin().catch(toastError)}
      />
      {point && <ForkDialog chat={chat} record={record} point={point} onClose={() => setPoint(undefined)} />}
    </>
  );
}

const caretAtEnd = (box: HTMLTextAreaElement | null): void =>
  box?.setSelectionRange(box.value.length, box.value.length);

type ForkDialogProps = MessageActionsProps & { point: ForkPoint; onClose: () => void };

function ForkDialog({ chat, record, point, onClose }: ForkDialogProps): ReactNode {
  const [text, setText] = useState(record.text);
  const [withFiles, setWithFiles] = useState(point.changedFiles);
  const [plan, setPlan] = useState<string>();
  const isEdit = record.type === 'user';
  const ready = !isEdit || text.trim() !== '' || Boolean(record.images?.length);

  // By now the message has left the transcript, and this dialog with it.
  const goOn = (): void => {
    if (!isEdit) return void call('chat.continue', { chat }).catch(toastError);
    call('chat.send', { chat, text, images: record.images, attachments: record.attachments }).catch(
      (error: unknown) => {
        toastError(error);
        insertIntoComposer(text);
      },
    );
  };
  const fork = (): void => {
    if (!ready) return;
    const target = { kind: 'record', record: point.record, moveHead: true } as const;
    if (withFiles)
      call('restore.plan', { chat, target }).then((planned) => setPlan(planned.plan), toastError);
    else call('timeline.branch', { chat, record: point.record }).then(goOn, toastError);
  };

  if (plan)
    return <RestoreDialog chat={chat} plan={plan} onClose={() => setPlan(undefined)} onApplied={goOn} />;
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={!ready} onClick={fork}>
        {withFiles ? 'Preview…' : isEdit ? 'Send' : 'Retry'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={isEdit ? 'Edit message' : 'Retry answer'}
      description="The chat goes on from here as a new branch. What followed stays in the timeline."
      onClose={onClose}
      footer={footer}
    >
      <div className="flex flex-col gap-4">
        {isEdit && (
          <TextArea
            label="New text"
            hideLabel
            rows={6}
            ref={caretAtEnd}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={(event) => isShortcut(event, 'Mod+Enter') && fork()}
          />
        )}
        {point.changedFiles && (
          <Switch
            label="Put the files back too"
            hint="The chat has changed files since. You see a preview first."
            checked={withFiles}
            onChange={setWithFiles}
          />
        )}
      </div>
    </Dialog>
  );
}
