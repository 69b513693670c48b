import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { DialogName, PaneName, ViewAction } from '#shared/actions.ts';
import type { Startup } from '#shared/contract/host.ts';
import { holdChat } from '../engine/chat-views.ts';
import { call, fire, refresh, viewOf } from '../engine/index.ts';
import { toast, toastError } from '../ui/index.ts';
import { LEAST_SIDE_BY_SIDE } from './layout.ts';
import { recall, remember } from './remembered.ts';
import { signal } from './signals.ts';

interface WindowState {
  startup: Startup | null;
  /** False until what the window was asked to show has loaded. */
  ready: boolean;
  connected: boolean;
  /** The open project's real path. */
  project: string | null;
  chat: string | null;
  /** Whether the chat list shows beside the chat where there is room, and over it where there is none. */
  sidebarOpen: boolean;
  drawerOpen: boolean;
  pane: PaneName | null;
  paneFills: boolean;
  dialog: DialogName | 'open-folder' | null;
  /** The restore that waits in its preview. */
  restorePlan: string | null;
  /** Chats that asked for attention while another was showing. */
  unread: string[];
}

export const useWindow = create<WindowState>(() => ({
  startup: null,
  ready: false,
  connected: true,
  project: null,
  chat: null,
  sidebarOpen: recall('sidebarOpen') ?? true,
  drawerOpen: false,
  pane: recall('pane') ?? null,
  paneFills: false,
  dialog: null,
  restorePlan: null,
  unread: [],
}));

const { getState, setState } = useWindow;

export function showPane(pane: PaneName | null): void {
  setState(pane ? { pane } : { pane, paneFills: false });
  if (pane !== 'review') remember('pane', pane ?? undefined);
}

/** Shows a pane and gives it the keyboard. */
export function focusPane(pane: PaneName): void {
  flushSync(() => showPane(pane));
  document.getElementById('pane')?.focus();
  passOnPaneFocus();
}

/** Hands focus from the pane to the part of it that takes keys, which calls this too once it has loaded. */
export function passOnPaneFocus(): void {
  const pane = document.activeElement;
  if (pane?.id === 'pane') pane.querySelector<HTMLElement>('section[tabindex="0"], [role=tree]')?.focus();
}

export function setPaneFills(paneFills: boolean): void {
  setState({ paneFills });
}

export function showDialog(dialog: WindowState['dialog']): void {
  setState({ dialog });
}

/** Counts moves between chats, so that a slow one cannot replace a later one. */
let navigations = 0;

/** Shows a chat once it has loaded, and the project that it belongs to. */
export async function openChat(chat: string): Promise<void> {
  const navigation = ++navigations;
  const { opened, release } = holdChat(chat);
  try {
    const { project } = await opened;
    if (navigation !== navigations) return;
    if (project !== getState().project) {
      call('host.showing', { project }).then(() => refresh('host.startup'), toastError);
    }
    const unread = getState().unread.filter((id) => id !== chat);
    flushSync(() =>
      setState({ project, chat, unread, drawerOpen: false, paneFills: false, restorePlan: null }),
    );
    remember(`chat:${project}`, chat);
  } finally {
    release();
  }
}

export async function newChat(project = getState().project): Promise<void> {
  if (!project) return;
  const shown = viewOf(getState().chat ?? '');
  const isBlank = shown?.project === project && !shown.saved && shown.records.length === 0;
  if (!isBlank) await openChat((await call('chat.create', { project })).id);
  focusComposer();
}

/** Opens a folder at the chat that was last shown there, or else at a new one. */
export async function openProject(path: string): Promise<void> {
  const { root } = await call('project.open', { path });
  const last = recall(`chat:${root}`);
  await (last ? openChat(last).catch(() => newChat(root)) : newChat(root));
}

export async function chooseFolder(): Promise<void> {
  if (getState().startup?.host !== 'desktop') return showDialog('open-folder');
  const path = await call('host.pickFolder', {});
  if (path) await openProject(path);
}

/** The desktop app opens the demo in a window of its own, and a browser goes to it. */
export async function startDemo(): Promise<void> {
  const { url } = await call('host.demo', {});
  if (url) location.assign(url);
}

/** Runs a slash command in the chat that is showing. */
export async function runCommand(line: string): Promise<void> {
  const { chat } = getState();
  if (!chat) return;
  const { action } = await call('chat.send', { chat, text: line });
  if (action) perform(action);
}

/** Clears away whatever covers the chat, at once, so that it can take focus. */
function uncoverChat(): void {
  flushSync(() => {
    setState({ paneFills: false, drawerOpen: false });
    if (innerWidth < LEAST_SIDE_BY_SIDE) showPane(null);
  });
}

export function focusComposer(): void {
  uncoverChat();
  signal('focus-composer');
}

/** Adds text at the composer's caret, and puts focus there. */
export function insertIntoComposer(text: string): void {
  focusComposer();
  signal('insert-text', text);
}

/** Scrolls the transcript to a record of the current branch, loading older pages if need be. */
export function revealRecord(record: string): void {
  uncoverChat();
  signal('reveal-record', record);
}

export function perform(action: ViewAction): void {
  if (!getState().chat && !['open-chat', 'open-project', 'exit'].includes(action.type)) {
    return toast('Open a folder first.');
  }
  switch (action.type) {
    case 'open-chat':
      return void openChat(action.chat).catch(toastError);
    case 'open-project':
      return void openProject(action.path).catch(toastError);
    case 'show-pane':
      return showPane(action.pane);
    case 'show-dialog':
      return showDialog(action.dialog);
    case 'run-command':
      return void runCommand(action.line).catch(toastError);
    case 'attach-images':
      return signal('attach-images', action.images);
    case 'preview-restore':
      return setState({ restorePlan: action.plan });
    case 'search-chats':
      flushSync(() => setState({ sidebarOpen: true, drawerOpen: true, paneFills: false }));
      return signal('search-chats');
    case 'find-in-chat':
      uncoverChat();
      return signal('find-in-chat');
    case 'exit':
      return fire('host.exit', {});
  }
}
