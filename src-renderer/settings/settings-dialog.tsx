import { Bot, Cpu, NotebookPen, Plug, Shield, SlidersHorizontal } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useRequest } from '../engine/index.ts';
import { PermissionsSection } from '../permissions/permissions-section.tsx';
import { Button, ConfirmDialog, Dialog } from '../ui/index.ts';
import type { DialogProps } from '../window/props.ts';
import { showDialog } from '../window/window-store.ts';
import { InstructionsSection, type InstructionsDraft } from './instructions-section.tsx';
import { ModelOverrides } from './model-overrides.tsx';
import { PreferenceList, SettingRow } from './preference-list.tsx';
import { BrokenFileBanner } from './project-banners.tsx';
import { ProvidersSection } from './providers-section.tsx';

export function SettingsDialog({ chat, project, onClose }: DialogProps): ReactNode {
  const status = useRequest('settings.status', { chat }).data;
  const [draft, setDraft] = useState<InstructionsDraft>();
  const [afterDiscard, setAfterDiscard] = useState<() => void>();
  const leave = (next: () => void): void => {
    // A field saves when it loses focus, which closing alone does not cause.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (draft) setAfterDiscard(() => next);
    else next();
  };

  const sections = [
    { name: 'General', icon: SlidersHorizontal, body: <PreferenceList section="general" /> },
    {
      name: 'Providers',
      icon: Plug,
      body: <ProvidersSection project={project} onAdd={() => leave(() => showDialog('setup'))} />,
    },
    {
      name: 'Models',
      icon: Cpu,
      body: (
        <>
          <PreferenceList section="models" />
          <ModelOverrides chat={chat} project={project} />
        </>
      ),
    },
    {
      name: 'Permissions',
      icon: Shield,
      body: (
        <>
          <PreferenceList section="permissions">
            <SettingRow label="Project trust" help="This project's servers, hooks, commands and .env.">
              <Button onClick={() => leave(() => showDialog('trust'))}>Review trust…</Button>
            </SettingRow>
          </PreferenceList>
          <PermissionsSection chat={chat} project={project} />
        </>
      ),
    },
    { name: 'Agent', icon: Bot, body: <PreferenceList section="agent" /> },
    {
      name: 'Instructions',
      icon: NotebookPen,
      body: <InstructionsSection draft={draft} onDraft={setDraft} />,
    },
  ];
  return (
    <Dialog title="Settings" size="lg" fill onClose={() => leave(onClose)}>
      {status?.broken.map((file) => (
        <BrokenFileBanner key={file.path} {...file} />
      ))}
      <Tabs.Root defaultValue="General" orientation="vertical" className="flex min-h-0 flex-1">
        <div className="flex shrink-0 flex-col justify-between border-r bg-surface p-2 sm:w-44">
          <Tabs.List aria-label="Settings sections" className="flex flex-col gap-0.5">
            {sections.map(({ name, icon: Icon }) => (
              <Tabs.Trigger
                key={name}
                value={name}
                className="flex h-8 items-center gap-2 rounded-md px-2 text-muted hover:bg-hover aria-selected:bg-selected aria-selected:text-fg"
              >
                <Icon size={14} />
                <span className="max-sm:sr-only">{name}</span>
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <p className="px-2 pb-1 text-2xs wrap-anywhere text-faint max-sm:hidden">
            Saved in <span className="font-mono">{status?.home}</span>
          </p>
        </div>
        {sections.map(({ name, body }) => (
          <Tabs.Content
            key={name}
            value={name}
            className="min-w-0 flex-1 flex-col gap-6 overflow-y-auto px-6 pt-2 pb-6 -outline-offset-2 data-[state=active]:flex"
          >
            {body}
          </Tabs.Content>
        ))}
      </Tabs.Root>
      {afterDiscard && (
        <ConfirmDialog
          title="Discard your instructions?"
          description="Your changes under Instructions are not saved."
          confirm="Discard"
          danger
          onConfirm={afterDiscard}
          onClose={() => setAfterDiscard(undefined)}
        />
      )}
    </Dialog>
  );
}
