import { rmSync, statfsSync, watch, writeFileSync, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../core/errors.ts';

/** The kernel drops events unannounced once 16,384 are queued. Well before that, a scan is as quick. */
const TRUSTED_EVENTS = 4000;
const MARKER_WAIT_MS = 500;

/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. Network and FUSE mounts miss remote writes. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
]);

/**
 * Says which names changed in which folders. A thread's inotify watches share one ordered queue, so the event
 * for a marker in Cass's own folder proves that every earlier event has arrived. No other system promises that.
 */
export class FolderWatch<Folder> {
  readonly #watchers = new Map<Folder, FSWatcher>();
  #touched = new Map<Folder, Set<string>>();
  #events = 0;
  #working: boolean;
  #markers = 0;

  constructor(
    root: string,
    private readonly markerFolder: string,
  ) {
    this.#working = process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(statfsSync(root).type);
  }

  /** Call this before listing the folder, and again whenever it may have been replaced. */
  add(folder: Folder, path: string): void {
    if (!this.#working) return;
    const earlier = this.#watchers.get(folder);
    try {
      const watcher = watch(path, (_event, name) => this.#note(folder, name));
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#giveUp()),
      );
    } catch (error) {
      // The parent reports a folder that is gone or closed. Anything else is a limit of the system.
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) this.#giveUp();
    }
    earlier?.close();
  }

  remove(folder: Folder): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
    this.#touched.delete(folder);
  }

  /** Everything touched since the last call, or null when only a full scan can tell. */
  async flush(): Promise<Map<Folder, Set<string>> | null> {
    const complete = this.#working && (await this.#passMarker()) && this.#events < TRUSTED_EVENTS;
    const touched = this.#touched;
    this.forget();
    return complete && this.#working ? touched : null;
  }

  /** For when a full scan is about to start. */
  forget(): void {
    this.#touched = new Map();
    this.#events = 0;
  }

  #note(folder: Folder, name: string | null): void {
    // An event without a name is about the folder itself, which its parent reports too.
    if (++this.#events < TRUSTED_EVENTS && name) {
      this.#touched.set(folder, (this.#touched.get(folder) ?? new Set<string>()).add(name));
    }
  }

  async #passMarker(): Promise<boolean> {
    const marker = `marker-${++this.#markers}`;
    let watcher: FSWatcher | undefined;
    let timer: NodeJS.Timeout | undefined;
    const passed = await new Promise<boolean>((resolve) => {
      watcher = watch(this.markerFolder, (_event, name) => name === marker && resolve(true));
      timer = setTimeout(resolve, MARKER_WAIT_MS, false);
      writeFileSync(join(this.markerFolder, marker), '');
    }).catch(() => false);
    watcher?.close();
    clearTimeout(timer);
    rmSync(join(this.markerFolder, marker), { force: true });
    return passed;
  }

  #giveUp(): void {
    this.#working = false;
    for (const folder of this.#watchers.keys()) this.remove(folder);
  }
}
