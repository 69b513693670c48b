import clsx from 'clsx';
import { ArrowUp, NotepadText, Paperclip, Square } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { ContextRing } from '../context/context-ring.tsx';
import { fire, useChat } from '../engine/index.ts';
import { ModePicker } from '../permissions/mode-picker.tsx';
import { reviewOf } from '../review/pending.ts';
import { ModelPicker } from '../settings/model-picker.tsx';
import { executePendingPlan } from '../todos/plan-card.tsx';
import { Button, IconButton, Tooltip } from '../ui/index.ts';
import { UsageFooter } from '../usage/usage-footer.tsx';
import type { PaneProps } from '../window/props.ts';
import { signal, useSignal } from '../window/signals.ts';
import { focusComposer } from '../window/window-store.ts';
import { attachFiles } from './attach.ts';
import { draftOf, enclose, useDraft } from './drafts.ts';
import { EffortPicker } from './effort.tsx';
import { EnclosureTray } from './enclosure-tray.tsx';
import { MessageBox } from './message-box.tsx';
import { Queue } from './queue.tsx';
import { hasContent, sendDraft } from './send.ts';

export function Composer({ chat, project }: PaneProps): ReactNode {
  const plan = useChat(chat, ({ options }) => options.plan) ?? false;
  // The pickers are made here, so that a keystroke in the editor does not render them again.
  return (
    <div>
      <Queue chat={chat} />
      <Editor chat={chat} project={project} plan={plan}>
        <ModelPicker chat={chat} project={project} />
        <EffortPicker chat={chat} />
        <PlanSwitch chat={chat} plan={plan} />
      </Editor>
      <div data-region className="flex h-9 items-center gap-1 px-1.5">
        <ModePicker chat={chat} project={project} />
        <div className="ml-auto flex min-w-0 items-center gap-1">
          <UsageFooter chat={chat} />
          <ContextRing chat={chat} />
        </div>
      </div>
    </div>
  );
}

function Editor(props: { chat: string; project: string; plan: boolean; children: ReactNode }): ReactNode {
  const { chat, project, plan, children } = props;
  const draft = useDraft(chat);
  const busy = useChat(chat, ({ live }) => live.busy) ?? false;
  const reviewing = useChat(chat, reviewOf) !== undefined;
  const picker = useRef<HTMLInputElement>(null);
  const attaching = useRef(Promise.resolve());
  const [batches, setBatches] = useState(0);

  useSignal('pick-files', () => picker.current?.click());
  useSignal('attach-images', (images) => enclose(chat, { images, attachments: [] }));
  useSignal('attach-files', (files) => {
    setBatches((count) => count + 1);
    attaching.current = attaching.current
      .then(() => attachFiles(chat, files))
      .finally(() => setBatches((count) => count - 1));
  });

  // A message sent straight after a drop waits for what was dropped.
  const send = (interrupt: boolean): void =>
    void attaching.current.then(() =>
      hasContent(draftOf(chat)) ? sendDraft(chat, interrupt) : executePendingPlan(chat),
    );

  let placeholder = plan
    ? 'Describe what to plan. Nothing is changed.'
    : 'Ask anything. @ for files, / for commands';
  if (busy) placeholder = reviewing ? 'Add to the task' : 'Add to the task, or press Esc to stop';

  return (
    <div
      className={clsx(
        'relative rounded-2xl border bg-raised shadow-card transition-colors',
        plan
          ? 'border-warning-solid/50 ring-warning-solid/15 has-[textarea:focus]:border-warning-solid has-[textarea:focus]:ring-3'
          : 'border-line-strong ring-accent/8 has-[textarea:focus]:border-accent/50 has-[textarea:focus]:ring-3',
      )}
    >
      <EnclosureTray chat={chat} draft={draft} loading={batches > 0} />
      <MessageBox chat={chat} project={project} text={draft.text} placeholder={placeholder} onSend={send} />
      <div data-region className="flex items-end gap-1.5 p-2 pt-1">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-0.5 *:max-w-full">
          <IconButton icon={Paperclip} label="Attach images or files" onClick={() => signal('pick-files')} />
          {children}
        </div>
        {busy && (
          <IconButton
            icon={Square}
            label="Stop"
            shortcut={reviewing ? undefined : 'Escape'}
            variant="secondary"
            className="rounded-full! *:size-3 *:fill-current"
            onClick={() => {
              fire('chat.cancel', { chat });
              focusComposer();
            }}
          />
        )}
        {(!busy || hasContent(draft)) && (
          <IconButton
            icon={ArrowUp}
            label={busy ? 'Queue' : 'Send'}
            shortcut="Enter"
            variant="primary"
            disabled={!hasContent(draft)}
            className="rounded-full!"
            onClick={() => {
              send(false);
              focusComposer();
            }}
          />
        )}
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          signal('attach-files', [...(target.files ?? [])]);
          target.value = '';
          focusComposer();
        }}
      />
    </div>
  );
}

function PlanSwitch({ chat, plan }: { chat: string; plan: boolean }): ReactNode {
  return (
    <Tooltip
      label={plan ? 'Cass only reads, and proposes a plan' : 'Agree on a plan before anything changes'}
    >
      <Button
        variant="quiet"
        size="sm"
        icon={NotepadText}
        aria-label="Plan mode"
        aria-pressed={plan}
        className="aria-pressed:bg-warning-soft! aria-pressed:text-warning!"
        onClick={() => {
          fire('chat.configure', { chat, options: { plan: !plan } });
          focusComposer();
        }}
      >
        {plan ? 'Plan mode' : 'Plan'}
      </Button>
    </Tooltip>
  );
}
