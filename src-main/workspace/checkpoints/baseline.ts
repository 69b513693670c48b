import { closeSync, constants, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { hasCode, UserError } from '../../core/errors.ts';
import { FolderWatch } from './folder-watch.ts';
import { IgnoreRules } from './ignore-rules.ts';
import type { Kept, Pack } from './pack.ts';
import { modeOf } from './version.ts';

export const FILE_LIMIT_MB = 32;
const ENTRY_LIMIT = 500_000;
/** Larger files may fill only part of the budget, so that source files always fit. */
const SMALL_FILE_BYTES = 256 * 1024;
/** Up to here a scan is as quick as the watcher, and it also sees writes through hard links and mappings. */
const ALWAYS_SCANNED = 300;
/** File times are as coarse as two seconds on some disks. */
const FRESH_MS = 2000;
const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);

export interface Uncovered {
  kind: 'uncovered';
  reason: 'ignored' | 'large' | 'full' | 'unreadable';
  /** Survives a rename. */
  identity: string;
  stamp: string;
}

interface Folder {
  kind: 'folder';
  /** From the root: empty, or ending in `/`. */
  prefix: string;
  mode?: number;
  rules: IgnoreRules;
  children: Map<string, Entry>;
}

export type Entry = Kept | Uncovered | Folder;

export interface BaselineOptions {
  root: string;
  /** This baseline's own folder. */
  folder: string;
  /** Cass's state, which may lie inside the root. */
  home: string;
  budget: number;
}

/** A copy of the project's files as they were at the last `refresh`. Paths are relative, with `/`. */
export class Baseline {
  /** `quiet` is for what came into view without having changed. */
  onChange: (path: string, before: Entry | undefined, after: Entry | undefined, quiet: boolean) => void =
    () => {};
  /** Everything that is left out, by path. */
  readonly uncovered = new Map<string, Uncovered>();
  keptBytes = 0;
  readonly #top: Folder;
  readonly #watch: FolderWatch<Folder>;
  readonly #tracked = new Set<string>();
  #uncoveredBefore = new Set<string>();
  #rootIdentity = '';
  #entries = 0;
  #now = 0;
  #scratch = Buffer.allocUnsafe(SMALL_FILE_BYTES);

  constructor(
    private readonly options: BaselineOptions,
    private readonly pack: Pack,
  ) {
    this.#top = { kind: 'folder', prefix: '', rules: IgnoreRules.around(options.root), children: new Map() };
    this.#watch = new FolderWatch(options.root, options.folder);
  }

  /** Covers files that git tracks although a rule ignores them. */
  cover(paths: string[]): void {
    for (const path of paths) {
      for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
        this.#tracked.add(path.slice(0, end));
      }
    }
  }

  /** Catches up with the disk, and reports each difference to `onChange`. */
  async refresh(): Promise<void> {
    const touched = this.#entries > ALWAYS_SCANNED ? await this.#watch.flush() : null;
    this.#now = Date.now();
    this.#uncoveredBefore = new Set([...this.uncovered.values()].map(({ identity }) => identity));
    const root = statOf(this.options.root);
    const rootIdentity = root ? identityOf(root) : '';
    const sameRules = touched && ![...touched.values()].some((names) => names.has('.gitignore'));
    if (sameRules && rootIdentity === this.#rootIdentity) {
      // Parents first, so that a folder that was moved or replaced is dropped before its own events count.
      for (const [folder, names] of [...touched].sort(([a], [b]) => a.prefix.length - b.prefix.length)) {
        for (const name of this.#holds(folder) ? names : []) this.#visit(folder, name, false, true);
      }
    } else {
      this.#rootIdentity = rootIdentity;
      this.#watch.forget();
      this.#scan(this.#top, IgnoreRules.around(this.options.root), false);
    }
    this.pack.earlier.clear();
  }

  /** Copies the project afresh, to shed contents that no file has any more. */
  async rebuild(): Promise<void> {
    for (const name of this.#top.children.keys()) this.#put(this.#top, name, undefined, true);
    this.pack.clear();
    await this.refresh();
  }

  *files(folder = this.#top): Generator<[string, Kept]> {
    for (const [name, entry] of folder.children) {
      if (entry.kind === 'kept') yield [folder.prefix + name, entry];
      else if (entry.kind === 'folder') yield* this.files(entry);
    }
  }

  #holds(folder: Folder): boolean {
    let entry: Entry | undefined = this.#top;
    for (const name of folder.prefix.split('/').slice(0, -1)) {
      entry = entry?.kind === 'folder' ? entry.children.get(name) : undefined;
    }
    return entry === folder;
  }

  #scan(folder: Folder, inherited: IgnoreRules, quiet: boolean): void {
    const path = join(this.options.root, folder.prefix);
    this.#watch.add(folder, path);
    let names: Set<string>;
    try {
      names = new Set(readdirSync(path));
    } catch (error) {
      // What a closed folder holds is unknown, which is not the same as gone.
      if (hasCode(error, 'EACCES', 'EPERM')) return;
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
      names = new Set();
    }
    folder.rules = names.has('.gitignore')
      ? inherited.with(join(path, '.gitignore'), folder.prefix)
      : inherited;
    for (const name of folder.children.keys())
      if (!names.has(name)) this.#put(folder, name, undefined, quiet);
    for (const name of names) this.#visit(folder, name, quiet, false);
  }

  #visit(folder: Folder, name: string, quiet: boolean, touched: boolean): void {
    const isRepository = VERSION_CONTROL.has(name);
    if (isRepository && folder === this.#top) return;
    const path = folder.prefix + name;
    const absolute = `${this.options.root}/${path}`;
    const known = folder.children.get(name);
    const stats = statOf(absolute);
    if (stats === null) return;
    const isFolder = stats?.isDirectory() ?? false;
    if (!stats || !(isFolder || stats.isFile() || stats.isSymbolicLink())) {
      return this.#put(folder, name, undefined, quiet);
    }
    if (isFolder && join(absolute) === this.options.home) return;

    // What is covered stays covered, so that a new ignore rule does not look like a deletion.
    const covered = known?.kind === (isFolder ? 'folder' : 'kept') || this.#tracked.has(path);
    if (isRepository || (!covered && folder.rules.ignores(path, name, isFolder))) {
      return this.#put(folder, name, uncover('ignored', stats, known), quiet);
    }
    // What was there all along, only hidden or under another name, must not be deleted by an undo.
    const adopted =
      quiet || (!known && this.#uncoveredBefore.size > 0 && this.#uncoveredBefore.has(identityOf(stats)));
    if (!isFolder) return this.#put(folder, name, this.#keep(path, absolute, stats, known, touched), adopted);

    const child: Folder =
      known?.kind === 'folder'
        ? known
        : { kind: 'folder', prefix: `${path}/`, rules: folder.rules, children: new Map() };
    child.mode = stats.mode;
    this.#put(folder, name, child, adopted);
    this.#scan(child, folder.rules, adopted || known?.kind === 'uncovered');
  }

  #keep(
    path: string,
    absolute: string,
    stats: Stats,
    known: Entry | undefined,
    touched: boolean,
  ): Entry | undefined {
    const { size, ino: inode, mtimeMs: modified, ctimeMs } = stats;
    const mode = modeOf(stats);
    const last = known?.kind === 'kept' ? known : this.pack.earlier.get(path);
    const alike = last?.size === size && last.mode === mode;
    if (alike && !touched && last.inode === inode && last.modified === modified && last.changed === ctimeMs) {
      return last;
    }
    if (size > FILE_LIMIT_MB * 2 ** 20) return uncover('large', stats, known);
    const room = this.options.budget * (size > SMALL_FILE_BYTES ? 0.75 : 1);
    if (this.keptBytes - (known?.kind === 'kept' ? known.size : 0) + size > room)
      return uncover('full', stats, known);

    let content: Buffer;
    try {
      content = stats.isSymbolicLink() ? readlinkSync(absolute, 'buffer') : this.#read(absolute, size);
    } catch (error) {
      return hasCode(error, 'ENOENT') ? undefined : uncover('unreadable', stats, known);
    }
    const changed = this.#now - ctimeMs < FRESH_MS ? 0 : ctimeMs;
    if (alike && this.pack.read(last).equals(content))
      return Object.assign(last, { inode, modified, changed });
    return {
      kind: 'kept',
      offset: this.pack.add(content),
      size: content.length,
      mode,
      inode,
      modified,
      changed,
    };
  }

  /** The result is valid until the next call. */
  #read(path: string, size: number): Buffer {
    const buffer = size > this.#scratch.length ? Buffer.allocUnsafe(size) : this.#scratch;
    // The file may have become a pipe or a link since `stat`.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    try {
      let done = 0;
      for (let read = 1; read > 0 && done < size; done += read) {
        read = readSync(file, buffer, done, size - done, done);
      }
      return buffer.subarray(0, done);
    } finally {
      closeSync(file);
    }
  }

  #put(folder: Folder, name: string, entry: Entry | undefined, quiet: boolean): void {
    const known = folder.children.get(name);
    if (entry === known) return;
    const path = folder.prefix + name;
    if (known?.kind === 'folder') {
      for (const child of known.children.keys()) this.#put(known, child, undefined, quiet);
      this.#watch.remove(known);
    }
    if (known?.kind === 'kept') this.keptBytes -= known.size;
    if (known?.kind === 'uncovered') this.uncovered.delete(path);
    if (entry?.kind === 'kept') this.keptBytes += entry.size;
    if (entry?.kind === 'uncovered') this.uncovered.set(path, entry);
    if (entry) folder.children.set(name, entry);
    else folder.children.delete(name);

    this.#entries += (entry ? 1 : 0) - (known ? 1 : 0);
    if (this.#entries > ENTRY_LIMIT) {
      throw new UserError(
        `this folder holds over ${ENTRY_LIMIT.toLocaleString('en')} files that are not ignored`,
      );
    }
    this.onChange(path, known, entry, quiet);
  }
}

/** Undefined when there is nothing, and null when there is no telling. */
function statOf(path: string): Stats | undefined | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    return hasCode(error, 'ENOTDIR') ? undefined : null;
  }
}

function identityOf(stats: Stats): string {
  return `${stats.ino}:${stats.birthtimeMs}`;
}

function uncover(reason: Uncovered['reason'], stats: Stats, known: Entry | undefined): Uncovered {
  const identity = identityOf(stats);
  const stamp = stats.isDirectory() ? identity : `${identity}:${stats.size}:${stats.mtimeMs}`;
  const unchanged = known?.kind === 'uncovered' && known.stamp === stamp;
  return unchanged ? Object.assign(known, { reason }) : { kind: 'uncovered', reason, identity, stamp };
}
