import { existsSync } from 'node:fs';
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import Store from 'electron-store';

const MAX_RECENT = 12;

interface Saved {
  version: number;
  recentProjects: string[];
  bounds?: Rectangle;
  maximized?: boolean;
}

/** What the desktop app remembers between starts: recent folders and the window's place. */
export class DesktopState {
  readonly #store: Store<Saved>;

  constructor(home: string) {
    this.#store = new Store<Saved>({
      cwd: home,
      name: 'desktop',
      defaults: { version: 1, recentProjects: [] },
      clearInvalidConfig: true,
      configFileMode: 0o600,
    });
  }

  /** Newest first. */
  get recentProjects(): string[] {
    return this.#store.get('recentProjects').filter((path) => existsSync(path));
  }

  addRecent(project: string): void {
    const known = this.#store.get('recentProjects');
    if (known[0] === project) return;
    this.#store.set('recentProjects', [...new Set([project, ...known])].slice(0, MAX_RECENT));
  }

  clearRecent(): void {
    this.#store.set('recentProjects', []);
  }

  /** Leaves out a position on a screen that is no longer there. */
  get placement(): { bounds: Partial<Rectangle>; maximized: boolean } {
    const { bounds, maximized = false } = this.#store.store;
    if (!bounds) return { bounds: { width: 1360, height: 860 }, maximized };
    const area = screen.getDisplayMatching(bounds).workArea;
    const middle = bounds.x + bounds.width / 2;
    const reachable =
      middle > area.x &&
      middle < area.x + area.width &&
      bounds.y >= area.y &&
      bounds.y < area.y + area.height;
    return { bounds: reachable ? bounds : { width: bounds.width, height: bounds.height }, maximized };
  }

  savePlacement(window: BrowserWindow): void {
    this.#store.set({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  }
}
