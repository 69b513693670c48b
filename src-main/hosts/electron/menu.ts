import { app, clipboard, dialog, Menu, shell } from 'electron';
import type { BrowserWindow, ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';
import type { DialogName, PaneName, ViewAction } from '#shared/actions.ts';
import { version } from '../installation.ts';
import { logPath } from '../log.ts';
import type { Desktop } from './desktop.ts';

const SEPARATOR: Item = { type: 'separator' };
const PANES: Record<PaneName, string> = {
  review: 'Review',
  changes: 'Changes',
  todos: 'Todos',
  timeline: 'Timeline',
  tasks: 'Tasks',
  context: 'Context',
};

export function versionDetails(): string {
  const { electron, node } = process.versions;
  return `Cass ${version}, Electron ${electron}, Node ${node}, ${process.platform} ${process.arch}`;
}

export function installMenu(desktop: Desktop): void {
  // The page sees a key first, so these accelerators fire only for keys that it leaves alone.
  const action = (label: string, viewAction: ViewAction, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => desktop.front?.perform(viewAction),
  });
  const command = (label: string, line: string, accelerator?: string): Item =>
    action(label, { type: 'run-command', line }, accelerator);
  const opens = (label: string, name: DialogName, accelerator?: string): Item =>
    action(label, { type: 'show-dialog', dialog: name }, accelerator);

  const isMac = process.platform === 'darwin';
  const template: Item[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        command('New Chat', '/new', 'CmdOrCtrl+N'),
        ...folderItems(desktop),
        SEPARATOR,
        opens('Models…', 'models'),
        opens('MCP Servers…', 'mcp'),
        opens('Settings…', 'settings', 'CmdOrCtrl+,'),
        SEPARATOR,
        // Ctrl+W deletes a word in a terminal, and no terminal key may end a run.
        { role: 'close', accelerator: isMac ? 'Cmd+W' : 'Ctrl+Shift+W' },
        ...(isMac ? [] : [{ role: 'quit', accelerator: 'Ctrl+Shift+Q' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&Chat',
      submenu: [
        action('Find in Chat', { type: 'find-in-chat' }, 'CmdOrCtrl+F'),
        action('Search Chats', { type: 'search-chats' }, 'CmdOrCtrl+Shift+F'),
        SEPARATOR,
        command('Undo Last Change…', '/undo'),
        command('Redo Change…', '/redo'),
      ],
    },
    {
      // Alt+V pastes an image.
      label: 'Vie&w',
      submenu: [
        opens('Command Palette…', 'palette', 'CmdOrCtrl+K'),
        SEPARATOR,
        ...Object.entries(PANES).map(([pane, label]) =>
          action(label, { type: 'show-pane', pane: pane as PaneName }),
        ),
        SEPARATOR,
        { role: 'zoomIn', accelerator: 'CmdOrCtrl+=' },
        { role: 'zoomOut' },
        { role: 'resetZoom' },
        { role: 'togglefullscreen' },
        SEPARATOR,
        { role: 'toggleDevTools' },
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: [opens('Keyboard Shortcuts', 'shortcuts'), ...helpItems(desktop)] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

function folderItems(desktop: Desktop): Item[] {
  const recent = desktop.state.recentProjects;
  const pick = async (): Promise<void> => {
    const folder = await desktop.pickFolder(desktop.front);
    if (folder) await desktop.switchTo(folder);
  };
  const clear = (): void => {
    desktop.state.clearRecent();
    installMenu(desktop);
  };
  return [
    {
      label: 'New Window',
      accelerator: 'CmdOrCtrl+Shift+N',
      click: () => void desktop.openWindow({ engine: desktop.engine }),
    },
    SEPARATOR,
    { label: 'Open Folder…', accelerator: 'CmdOrCtrl+Shift+O', click: () => void pick() },
    {
      label: 'Open Recent',
      enabled: recent.length > 0,
      submenu: [
        // A single ampersand would mark an access key.
        ...recent.map((path) => ({
          label: path.replaceAll('&', '&&'),
          click: () => void desktop.switchTo(path),
        })),
        SEPARATOR,
        { label: 'Clear List', click: clear },
      ],
    },
  ];
}

function helpItems(desktop: Desktop): Item[] {
  const about = async (): Promise<void> => {
    const detail = versionDetails();
    const { response } = await dialog.showMessageBox({ message: app.name, detail, buttons: ['OK', 'Copy'] });
    if (response === 1) await clipboard.writeText(detail);
  };
  return [
    { label: 'Manual', click: () => void shell.openPath(desktop.engine.docs) },
    { label: 'Try the Demo', click: () => void desktop.openDemo() },
    SEPARATOR,
    { label: 'Show Log', click: () => shell.showItemInFolder(logPath(desktop.engine)) },
    { label: `About Cass ${version}`, click: () => void about() },
  ];
}

export function showContextMenu(window: BrowserWindow, target: ContextMenuParams): void {
  const { editFlags, isEditable, linkURL, selectionText } = target;
  const items: Item[] = target.dictionarySuggestions.map((word) => ({
    label: word,
    click: () => window.webContents.replaceMisspelling(word),
  }));
  if (linkURL) items.push({ label: 'Copy Link', click: () => void clipboard.writeText(linkURL) });
  if (target.hasImageContents) {
    items.push({ label: 'Copy Image', click: () => window.webContents.copyImageAt(target.x, target.y) });
  }
  if (isEditable) items.push({ role: 'cut', enabled: editFlags.canCut });
  if (isEditable || selectionText) items.push({ role: 'copy', enabled: editFlags.canCopy });
  if (isEditable) items.push({ role: 'paste', enabled: editFlags.canPaste }, { role: 'selectAll' });
  if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
}
