import { dirname } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, Notification, session } from 'electron';
import type { EngineEvent } from '#shared/contract/index.ts';
import type { Engine } from '../../core/engine.ts';
import { preferencesOf } from '../../settings/preferences.ts';
import type { Invocation } from '../arguments.ts';
import { launchFor, type Launch } from '../launch.ts';
import { CassWindow } from './cass-window.ts';
import { installMenu } from './menu.ts';
import { DesktopState } from './state.ts';

const CASCADE_PIXELS = 28;

/** The running app: one engine, and the windows that show it. */
export class Desktop {
  readonly state: DesktopState;
  readonly #windows = new Set<CassWindow>();
  /** A notification that is garbage collected no longer reports its click. */
  readonly #notifications = new Map<string, Notification>();

  constructor(readonly engine: Engine) {
    this.state = new DesktopState(engine.home);
    engine.listen((event) => {
      if (event.type === 'notify') this.#notify(event);
      else if (event.type === 'stale' && event.request === 'settings.get') this.#applyTheme();
      // Chromium saves the page's storage lazily, and after a crash the window must find its chat again.
      else if (event.type === 'stale' && event.request === 'chats.list')
        session.defaultSession.flushStorageData();
    });
    this.#applyTheme();
    installMenu(this);
  }

  /** The focused window, or else the newest. */
  get front(): CassWindow | undefined {
    const windows = [...this.#windows];
    return windows.find(({ native }) => native.isFocused()) ?? windows.at(-1);
  }

  /** Shows what a command line names. With no folder, that is the app as it was left. */
  async open(target: Partial<Pick<Invocation, 'folder' | 'resume' | 'demo'>>): Promise<void> {
    if (target.demo) return this.openDemo();
    if (!target.folder && !target.resume && this.front) return this.front.raise();
    const folder = target.folder ?? this.state.recentProjects[0];
    this.#show(launchFor(this.engine, { folder, resume: target.resume }));
  }

  openWindow(launch: Launch): CassWindow {
    const { bounds, maximized } = this.state.placement;
    const front = this.front?.native.getNormalBounds();
    const cascaded = front && { ...front, x: front.x + CASCADE_PIXELS, y: front.y + CASCADE_PIXELS };
    const window = new CassWindow(this, launch, cascaded ?? bounds);
    if (maximized && !front) window.native.maximize();
    this.#windows.add(window);
    window.native.on('close', () => this.state.savePlacement(window.native));
    window.native.on('closed', () => this.#windows.delete(window));
    return window;
  }

  async openDemo(): Promise<void> {
    const demo = await (await import('../demo/demo.ts')).startDemo(this.engine);
    this.openWindow(demo).native.on('closed', () => void demo.engine.close());
  }

  /** For the menu: the front window switches to the folder, if there is one that can. */
  async switchTo(folder: string): Promise<void> {
    const { front } = this;
    if (front && !front.launch.scripted) front.perform({ type: 'open-project', path: folder });
    else await this.open({ folder });
  }

  async pickFolder(parent?: CassWindow): Promise<string | null> {
    const [recent] = this.state.recentProjects;
    const options: Electron.OpenDialogOptions = {
      title: 'Open a project folder',
      defaultPath: recent ? dirname(recent) : app.getPath('home'),
      properties: ['openDirectory', 'createDirectory'],
    };
    const choice = await (parent
      ? dialog.showOpenDialog(parent.native, options)
      : dialog.showOpenDialog(options));
    return choice.filePaths[0] ?? null;
  }

  addRecent(project: string): void {
    this.state.addRecent(project);
    installMenu(this);
  }

  /** Prefers the window that has the project, then an empty one, then a new one. */
  #show(launch: Launch): void {
    const windows = [...this.#windows];
    const window =
      windows.find((open) => open.launch.project === launch.project) ??
      windows.find((open) => !open.launch.project);
    if (!window) return void this.openWindow(launch);
    if (launch.project && launch.project !== window.launch.project) {
      // Through a reload, since a page that is still starting would miss an action.
      Object.assign(window.launch, launch);
      window.native.reload();
    } else if (launch.chat) {
      window.perform({ type: 'open-chat', chat: launch.chat });
    }
    window.raise();
  }

  #applyTheme(): void {
    nativeTheme.themeSource = preferencesOf(this.engine).theme;
  }

  #notify({ title, body, project, chat }: Extract<EngineEvent, { type: 'notify' }>): void {
    if (BrowserWindow.getFocusedWindow() || !preferencesOf(this.engine).notifications) return;
    const notification = new Notification({ title, body });
    notification.on('click', () => this.#show({ engine: this.engine, project, chat }));
    this.#notifications.get(chat ?? project)?.close();
    this.#notifications.set(chat ?? project, notification);
    notification.show();
  }
}
