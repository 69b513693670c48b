import clsx from 'clsx';
import { Check, Eye, FilePen, ShieldAlert, ShieldCheck, type LucideIcon } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { MODE_SUMMARIES } from '#shared/mode-descriptions.ts';
import { ACCESS_MODES, type AccessMode } from '#shared/options.ts';
import { fire, useChat, usePreferences, useRequest } from '../engine/index.ts';
import { Button, Kbd, Switch } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { chooseMode } from './choose-mode.ts';
import { FullAccessDialog } from './full-access-dialog.tsx';

const LOOKS: Record<AccessMode, { label: string; icon: LucideIcon }> = {
  'read-only': { label: 'Read-only', icon: Eye },
  'workspace-edit': { label: 'Workspace-edit', icon: FilePen },
  'full-access': { label: 'Full-access', icon: ShieldAlert },
};

export function ModePicker({ chat, project }: PaneProps): ReactNode {
  const mode = useChat(chat, (view) => view.options.mode);
  const [open, setOpen] = useState(false);
  const preferences = usePreferences();
  const { data: sandbox } = useRequest('permissions.sandbox', {}, { enabled: open || preferences.sandbox });
  if (!mode) return null;

  const sandboxOn = sandbox !== undefined && !sandbox.problem && (sandbox.forced || preferences.sandbox);
  const { label, icon } = LOOKS[mode];
  const sandboxed = sandboxOn && mode === 'workspace-edit';
  const sandboxHint = sandbox?.forced
    ? 'Set by --sandbox.'
    : 'Commands run without asking, with no network and no writes outside the project.';
  return (
    <>
      <Popover.Root open={open} onOpenChange={setOpen}>
        <Popover.Trigger asChild>
          <Button
            variant="quiet"
            size="sm"
            icon={sandboxed ? ShieldCheck : icon}
            aria-label={`Access mode: ${label}${sandboxed ? ', sandboxed' : ''}`}
            className={clsx(mode === 'full-access' && 'text-warning')}
          >
            {label}
          </Button>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            side="top"
            align="start"
            sideOffset={6}
            collisionPadding={8}
            aria-label="Access mode"
            className="popover w-84"
          >
            <div className="p-1">
              <div className="flex items-center justify-between px-2 py-1 text-xs text-faint">
                Access mode <Kbd>Shift+Tab</Kbd>
              </div>
              {ACCESS_MODES.map((option) => (
                <ModeOption
                  key={option}
                  mode={option}
                  chosen={option === mode}
                  onChoose={() => {
                    setOpen(false);
                    chooseMode({ chat, project }, option);
                  }}
                />
              ))}
            </div>
            <div className="flex flex-col gap-2.5 border-t p-3">
              <div className="text-xs text-faint">In workspace-edit</div>
              <Switch
                label="Apply edits at once"
                hint="Skips the diff review. Undo still works."
                checked={preferences.applyEditsAtOnce}
                onChange={(applyEditsAtOnce) => fire('settings.set', { patch: { applyEditsAtOnce } })}
              />
              <Switch
                label="Sandbox commands"
                hint={
                  sandbox?.problem ? <span className="text-warning">{sandbox.problem}</span> : sandboxHint
                }
                checked={sandboxOn}
                disabled={!sandbox || sandbox.forced || sandbox.problem !== undefined}
                onChange={(on) => fire('settings.set', { patch: { sandbox: on } })}
              />
            </div>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <FullAccessDialog />
    </>
  );
}

function ModeOption({
  mode,
  chosen,
  onChoose,
}: {
  mode: AccessMode;
  chosen: boolean;
  onChoose: () => void;
}): ReactNode {
  const { label, icon: Icon } = LOOKS[mode];
  return (
    <button
      type="button"
      aria-pressed={chosen}
      autoFocus={chosen}
      onClick={onChoose}
      className="menu-item w-full text-left hover:bg-selected focus-visible:bg-selected"
    >
      <Icon size={14} className="mt-0.75 self-start text-muted" />
      <span className="flex-1">
        <span className="block">{label}</span>
        <span className="block text-xs text-faint">{MODE_SUMMARIES[mode]}</span>
      </span>
      <Check size={14} className={clsx('text-accent', !chosen && 'invisible')} />
    </button>
  );
}
