import type { Bridge, EngineEvent } from '#shared/contract/index.ts';
import { saveAllDrafts } from '../composer/drafts.ts';
import { connectEngine } from '../engine/connect.ts';
import { call } from '../engine/index.ts';
import { toast, toastError } from '../ui/index.ts';
import { focusComposer, openChat, openProject, perform, useWindow } from '../window/window-store.ts';

/** Connects to the engine and opens what the host was asked for. A folder that fails leaves the welcome screen. */
export async function startWindow(bridge: Bridge): Promise<void> {
  connectEngine(bridge, {
    onEvent: (event) => (event.type === 'action' ? perform(event.action) : announce(event)),
    onConnection(connected) {
      useWindow.setState({ connected });
      if (connected) saveAllDrafts();
    },
  });
  addEventListener('pagehide', saveAllDrafts);
  try {
    const startup = await call('host.startup', {});
    useWindow.setState({ startup });
    if (startup.chat) await openChat(startup.chat).catch(toastError);
    if (startup.project && !useWindow.getState().chat) await openProject(startup.project);
  } catch (error) {
    toastError(error);
  }
  useWindow.setState({ ready: true });
}

function announce({ title, body, project, chat }: Extract<EngineEvent, { type: 'notify' }>): void {
  const shown = useWindow.getState();
  if (project !== shown.project) return;
  if (chat === shown.chat) {
    if (shown.paneFills && shown.pane !== 'review')
      toast(body, { action: { label: 'Show', run: focusComposer } });
    return;
  }
  if (chat) useWindow.setState({ unread: [...new Set([...shown.unread, chat])] });
  const action = chat ? { label: 'Open', run: () => perform({ type: 'open-chat', chat }) } : undefined;
  toast(title, { detail: body, action });
}
