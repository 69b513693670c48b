import {
  Boxes,
  Brain,
  Command,
  FolderOpen,
  Keyboard,
  Maximize2,
  MessageSquare,
  PanelLeft,
  PanelRight,
  Paperclip,
  Plug,
  Search,
  Settings,
  ShieldCheck,
  SquarePen,
  TextSearch,
  UnfoldVertical,
  Wand,
  type LucideIcon,
} from 'lucide-react';
import { toggleAllDetails } from '../chat/disclosure.tsx';
import { call } from '../engine/index.ts';
import { signal } from '../window/signals.ts';
import {
  chooseFolder,
  focusComposer,
  focusPane,
  newChat,
  perform,
  setPaneFills,
  showDialog,
  showPane,
  useWindow,
} from '../window/window-store.ts';
import { PANE_NAMES, PANES } from './panes.ts';

export interface WindowCommand {
  title: string;
  icon: LucideIcon;
  /** The first is the one that is shown. */
  shortcuts?: string[];
  run: () => void | Promise<void>;
}

export const OPEN_FOLDER: WindowCommand = {
  title: 'Open folder',
  icon: FolderOpen,
  shortcuts: ['Mod+Shift+O'],
  run: chooseFolder,
};

export const OPEN_PALETTE: WindowCommand = {
  title: 'Command palette',
  icon: Command,
  shortcuts: ['Mod+K', 'Mod+Shift+P'],
  run: () => showDialog('palette'),
};

/** What the window itself can do. The keys, the palette and the sheet of shortcuts all follow this list. */
export const WINDOW_COMMANDS: WindowCommand[] = [
  { title: 'New chat', icon: SquarePen, shortcuts: ['Mod+N'], run: () => newChat() },
  OPEN_FOLDER,
  OPEN_PALETTE,
  {
    title: 'Find in chat',
    icon: TextSearch,
    shortcuts: ['Mod+F'],
    run: () => perform({ type: 'find-in-chat' }),
  },
  {
    title: 'Search chats',
    icon: Search,
    shortcuts: ['Mod+Shift+F'],
    run: () => perform({ type: 'search-chats' }),
  },
  { title: 'Go to the message box', icon: MessageSquare, shortcuts: ['Mod+L'], run: focusComposer },
  { title: 'Attach images or files', icon: Paperclip, run: () => signal('pick-files') },
  ...PANE_NAMES.map((name) => ({
    title: `Show ${PANES[name].title}`,
    icon: PANES[name].icon,
    shortcuts: [PANES[name].shortcut],
    run: () => focusPane(name),
  })).sort((a, b) => String(a.shortcuts).localeCompare(String(b.shortcuts))),
  {
    title: 'Show or hide the chat list',
    icon: PanelLeft,
    shortcuts: ['Mod+B'],
    run: () => signal('toggle-sidebar'),
  },
  {
    title: 'Show or hide the pane',
    icon: PanelRight,
    shortcuts: ['Mod+Shift+B'],
    run: () => showPane(useWindow.getState().pane ? null : 'changes'),
  },
  { title: 'Fill the window with the pane', icon: Maximize2, run: fillWithPane },
  { title: 'Expand or fold tool output', icon: UnfoldVertical, shortcuts: ['Ctrl+O'], run: toggleAllDetails },
  { title: 'Show or hide reasoning', icon: Brain, shortcuts: ['Ctrl+Shift+R'], run: toggleReasoning },
  { title: 'Settings', icon: Settings, shortcuts: ['Mod+,'], run: () => showDialog('settings') },
  { title: 'Set up a provider', icon: Wand, run: () => showDialog('setup') },
  { title: 'Local models', icon: Boxes, run: () => showDialog('models') },
  { title: 'MCP servers', icon: Plug, run: () => showDialog('mcp') },
  { title: 'Project trust', icon: ShieldCheck, run: () => showDialog('trust') },
  { title: 'Keyboard shortcuts', icon: Keyboard, shortcuts: ['Mod+/'], run: () => showDialog('shortcuts') },
];

function fillWithPane(): void {
  showPane(useWindow.getState().pane ?? 'changes');
  setPaneFills(true);
}

async function toggleReasoning(): Promise<void> {
  const { showReasoning } = await call('settings.get', {});
  await call('settings.set', { patch: { showReasoning: !showReasoning } });
}
