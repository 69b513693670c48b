import type { ComponentType, ReactNode } from 'react';
import type { DialogName } from '#shared/actions.ts';
import { lazyExport } from '../window/lazy-export.tsx';
import type { DialogProps } from '../window/props.ts';
import { showDialog, useWindow } from '../window/window-store.ts';
import { ChatDialogs } from './chat-menu.tsx';
import { OpenFolderDialog } from './open-folder.tsx';
import { Palette } from './palette.tsx';

const DIALOGS: Record<DialogName, ComponentType<DialogProps>> = {
  settings: lazyExport(() => import('../settings/settings-dialog.tsx'), 'SettingsDialog'),
  setup: lazyExport(() => import('../settings/setup-dialog.tsx'), 'SetupDialog'),
  models: lazyExport(() => import('../settings/models-dialog.tsx'), 'ModelsDialog'),
  trust: lazyExport(() => import('../settings/trust-dialog.tsx'), 'TrustDialog'),
  mcp: lazyExport(() => import('../mcp/mcp-dialog.tsx'), 'McpDialog'),
  shortcuts: lazyExport(() => import('./shortcuts-dialog.tsx'), 'ShortcutsDialog'),
  // Loaded up front, so that keys typed straight after its shortcut land in it.
  palette: Palette,
};
const RestoreDialog = lazyExport(() => import('../changes/restore-dialog.tsx'), 'RestoreDialog');

export function Dialogs(): ReactNode {
  const { dialog, restorePlan, project, chat } = useWindow();
  const close = (): void => {
    // A dialog may have opened the next one before closing itself.
    if (useWindow.getState().dialog === dialog) showDialog(null);
  };
  if (dialog === 'open-folder') return <OpenFolderDialog onClose={close} />;
  if (!project || !chat) return null;

  const Shown = dialog && DIALOGS[dialog];
  return (
    <>
      {Shown && <Shown chat={chat} project={project} onClose={close} />}

      {restorePlan && (
        <RestoreDialog
          key={restorePlan}
          chat={chat}
          project={project}
          plan={restorePlan}
          onClose={() => useWindow.setState({ restorePlan: null })}
        />
      )}

      <ChatDialogs />
    </>
  );
}
