import clsx from 'clsx';
import { ChevronDown, CircleHelp, ShieldQuestion, TriangleAlert } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Approval, ReviewQuestion } from '#shared/approvals.ts';
import type { Answer } from '#shared/contract/chats.ts';
import { oneLine } from '#shared/words.ts';
import { useAction } from '../engine/index.ts';
import { Badge, Button, isShortcut, Kbd, Menu, TextField } from '../ui/index.ts';
import { focusComposer } from '../window/window-store.ts';
import { ExactText } from './exact-text.tsx';
import { useDeliberateClicks } from './use-deliberate-clicks.ts';

const FOCUS_SHORTCUT = 'Mod+Shift+A';

/** It never takes focus by itself, so no key that was meant for something else can answer it. */
export function QuestionCard({
  chat,
  approval,
}: {
  chat: string;
  approval: Exclude<Approval, ReviewQuestion>;
}): ReactNode {
  const card = useRef<HTMLElement>(null);
  const titleId = useId();
  const [reason, setReason] = useState('');
  const send = useAction('chat.answer');
  const clicks = useDeliberateClicks();
  const permission = approval.kind === 'permission' ? approval : undefined;
  const labels = approval.kind === 'confirm' ? approval : { yes: 'Approve', no: 'Reject' };
  const Icon = permission ? (permission.destructive ? TriangleAlert : ShieldQuestion) : CircleHelp;

  useEffect(() => {
    const focusOnShortcut = (event: globalThis.KeyboardEvent): void => {
      if (event.defaultPrevented || !isShortcut(event, FOCUS_SHORTCUT)) return;
      event.preventDefault();
      card.current?.focus();
    };
    window.addEventListener('keydown', focusOnShortcut);
    return () => window.removeEventListener('keydown', focusOnShortcut);
  }, []);

  const answer = (given: Answer): void => {
    if (send.isPending || send.isSuccess) return;
    send.mutate({ chat, approval: approval.id, answer: given });
    focusComposer();
  };
  const reject = (): void => answer({ approved: false, reason: reason.trim() || undefined });

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    // The menu's keys bubble here through its portal.
    const fromMenu = !event.currentTarget.contains(event.target as Node);
    if (
      fromMenu ||
      event.repeat ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.nativeEvent.isComposing
    )
      return;
    const typing = event.target instanceof HTMLInputElement;
    const key = event.key.toLowerCase();
    if (key === 'y' && !typing) answer({ approved: true });
    else if (key === 'escape' || key === (typing ? 'enter' : 'n')) reject();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <section
      ref={card}
      role="group"
      tabIndex={-1}
      aria-labelledby={titleId}
      onKeyDown={onKeyDown}
      {...clicks}
      className={clsx(
        'group flex flex-col gap-2.5 rounded-xl border bg-raised p-3 shadow-card outline-none focus-within:border-accent',
        permission?.destructive ? 'border-danger/50' : 'border-line-strong',
      )}
    >
      <div className="flex items-start gap-2">
        <Icon size={16} className={clsx('mt-0.5', permission?.destructive ? 'text-danger' : 'text-accent')} />
        <div role="alert" className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <span id={titleId} className="font-medium wrap-anywhere">
              {approval.title}
            </span>
            {permission?.destructive && <Badge tone="danger">Destructive</Badge>}
            {approval.subAgent && <Badge>Sub-agent: {oneLine(approval.subAgent, 32)}</Badge>}
          </div>
          <div className="text-xs wrap-anywhere whitespace-pre-wrap text-muted">
            {permission?.reason ?? approval.detail}
          </div>
        </div>
        <KeyHints />
      </div>
      {permission && <ExactText text={permission.detail} />}
      {permission && permission.patterns.length > 0 && <Patterns patterns={permission.patterns} />}
      <div className="flex flex-wrap items-center justify-end gap-2">
        {permission && (
          <TextField
            label="Reason"
            hideLabel
            placeholder="Reason for rejecting (optional)"
            className="flex-1 basis-52"
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        )}
        <div className="flex gap-2">
          <Button variant="quiet" aria-keyshortcuts="N" onClick={reject}>
            {labels.no}
          </Button>
          {permission && permission.patterns.length > 0 && (
            <AlwaysAllow onChoose={(remember) => answer({ approved: true, remember })} />
          )}
          <Button
            variant={permission?.destructive ? 'danger' : 'primary'}
            aria-keyshortcuts="Y"
            onClick={() => answer({ approved: true })}
          >
            {labels.yes}
          </Button>
        </div>
      </div>
    </section>
  );
}

/** Both hints share one cell, so that focusing the card moves nothing under the pointer. */
function KeyHints(): ReactNode {
  const hint = 'col-start-1 row-start-1 flex items-center justify-end gap-1';
  return (
    <div aria-hidden className="grid shrink-0 text-2xs text-faint">
      <span className={clsx(hint, 'group-focus-within:invisible')}>
        <Kbd>{FOCUS_SHORTCUT}</Kbd> to answer
      </span>
      <span className={clsx(hint, 'invisible group-focus-within:visible')}>
        <Kbd>Y</Kbd> yes <Kbd className="ml-1">N</Kbd> no
      </span>
    </div>
  );
}

function Patterns({ patterns }: { patterns: string[] }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-xs text-faint">
      “Always allow” would cover
      {patterns.map((pattern) => (
        <code
          key={pattern}
          title={pattern}
          className="max-w-full truncate rounded-sm bg-selected px-1.5 py-px font-mono text-fg"
        >
          {pattern}
        </code>
      ))}
    </div>
  );
}

function AlwaysAllow({ onChoose }: { onChoose: (scope: 'chat' | 'project') => void }): ReactNode {
  return (
    <Menu
      side="top"
      align="end"
      trigger={
        <Button>
          Always allow <ChevronDown size={14} className="-mr-1 text-faint" />
        </Button>
      }
      items={[
        { label: 'In this chat', onSelect: () => onChoose('chat') },
        {
          label: 'In this project',
          detail: 'For every chat. Change it in Settings.',
          onSelect: () => onChoose('project'),
        },
      ]}
    />
  );
}
