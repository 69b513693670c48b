import { basename, join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, type IpcMainInvokeEvent, type Rectangle } from 'electron';
import type { ViewAction } from '#shared/actions.ts';
import type { hostRequests } from '#shared/contract/host.ts';
import type { EngineEvent, Reply } from '#shared/contract/index.ts';
import { connect, type Connection } from '../../api/connection.ts';
import type { Handlers } from '../../api/handlers.ts';
import { openInEditor } from '../editor.ts';
import { PACKAGE_ROOT } from '../installation.ts';
import { startupOf, type Launch } from '../launch.ts';
import { writeLog } from '../log.ts';
import { EVENTS_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import type { Desktop } from './desktop.ts';
import { showContextMenu } from './menu.ts';
import { isOwnPage, lockNavigation, PAGE_URL } from './page.ts';

const CRASH_LOOP_MS = 10_000;

/** One window, and its link to the engine. */
export class CassWindow {
  readonly native: BrowserWindow;
  #connection?: Connection;
  #crashedAt = -Infinity;

  constructor(
    private readonly desktop: Desktop,
    readonly launch: Launch,
    bounds: Partial<Rectangle>,
  ) {
    this.native = new BrowserWindow({
      ...bounds,
      minWidth: 640,
      minHeight: 480,
      title: 'Cass',
      icon: join(PACKAGE_ROOT, 'resources', 'icon.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#17171a' : '#ffffff',
      webPreferences: { preload: join(PACKAGE_ROOT, 'dist', 'preload', 'preload.cjs'), sandbox: true },
    });
    const page = this.native.webContents;
    lockNavigation(page);
    page.ipc.handle(REQUEST_CHANNEL, async (event, name: string, input: unknown) =>
      JSON.stringify(await this.#answer(event, name, input)),
    );
    page.on('did-navigate', () => this.#disconnect());
    page.on('context-menu', (_event, target) => showContextMenu(this.native, target));
    // A reload from inside this event crashes Electron itself.
    page.on('render-process-gone', (_event, { reason }) => setImmediate(() => void this.#recover(reason)));
    this.native.on('page-title-updated', (event) => event.preventDefault());
    this.native.on('closed', () => this.#disconnect());
    void page.loadURL(PAGE_URL);
  }

  perform(action: ViewAction): void {
    this.#send([{ type: 'action', action }]);
  }

  raise(): void {
    if (this.native.isMinimized()) this.native.restore();
    this.native.focus();
  }

  #send(events: EngineEvent[]): void {
    if (!this.native.isDestroyed()) this.native.webContents.send(EVENTS_CHANNEL, events);
  }

  #answer({ sender, senderFrame }: IpcMainInvokeEvent, name: string, input: unknown): Promise<Reply> | Reply {
    if (senderFrame !== sender.mainFrame || !isOwnPage(senderFrame.url)) {
      return { ok: false, message: "Only Cass's own page may call the engine." };
    }
    this.#connection ??= connect(this.launch.engine, this.#handlers(), (events) => this.#send(events));
    return this.#connection.request(name, input);
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  /** Chats live in main, so a reload loses nothing. A page that crashes again at once waits for the user. */
  async #recover(reason: string): Promise<void> {
    this.#disconnect();
    if (reason === 'clean-exit' || this.native.isDestroyed()) return;
    writeLog(this.launch.engine, `The window's process ended: ${reason}`);
    if (performance.now() - this.#crashedAt < CRASH_LOOP_MS) {
      const message = `The window keeps crashing (${reason}). Your chats are saved.`;
      const buttons = ['Reload', 'Close'];
      const { response } = await dialog.showMessageBox(this.native, { type: 'error', message, buttons });
      if (response === 1) return this.native.close();
    }
    this.#crashedAt = performance.now();
    this.native.reload();
  }

  #handlers(): Handlers<typeof hostRequests> {
    const { desktop, launch, native } = this;
    return {
      'host.startup': () => startupOf(launch, 'desktop', desktop.state.recentProjects),
      'host.showing': ({ project }) => {
        if (project !== launch.project) launch.chat = undefined;
        launch.project = project;
        native.setTitle(`${basename(project)} – Cass${launch.scripted ? ' (scripted demo)' : ''}`);
        if (!launch.scripted) desktop.addRecent(project);
      },
      'host.pickFolder': () => desktop.pickFolder(this),
      'host.newWindow': ({ project }) => void desktop.openWindow({ engine: desktop.engine, project }),
      'host.openFile': ({ path, line }) => openInEditor(launch.engine, launch.project, path, line),
      'host.demo': () => desktop.openDemo().then(() => ({})),
      // Later, so that the reply gets out first.
      'host.exit': () => void setImmediate(() => (launch.scripted ? native.close() : app.quit())),
    };
  }
}
