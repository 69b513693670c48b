import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { withSlashes } from './paths.ts';
import { walkFiles } from './ripgrep.ts';

export interface FileMatch {
  /** Relative to the project, with forward slashes and none at the end. */
  path: string;
  isFolder: boolean;
}

interface Entry extends FileMatch {
  /** In lower case. A folder's ends with a slash. */
  key: string;
  nameAt: number;
}

const MAX_ENTRIES = 1_000_000;
/** A project this small is listed again for every search, since that takes only milliseconds. */
const ALWAYS_FRESH = 3000;
const FRESH_MS = 3000;
const SLICE = 20_000;

class FileIndex {
  #entries?: Entry[];
  #listedAt = 0;
  #listing?: Promise<Entry[]>;
  readonly #closing = new AbortController();

  constructor(private readonly project: Project) {
    project.onClose(() => this.#closing.abort());
  }

  async search(query: string, limit: number): Promise<FileMatch[]> {
    const known = this.#entries;
    if (!known || known.length <= ALWAYS_FRESH) return rank(await this.#list(), query, limit);

    const matches = await rank(known, query, limit);
    if (Date.now() - this.#listedAt < FRESH_MS) return matches;
    const listing = this.#list();
    if (matches.length === 0) return rank(await listing, query, limit);
    // The next search lists again, and reports a failure that lasts.
    listing.catch(() => {});
    return matches;
  }

  #list(): Promise<Entry[]> {
    return (this.#listing ??= this.#walk().finally(() => (this.#listing = undefined)));
  }

  async #walk(): Promise<Entry[]> {
    const entries: Entry[] = [];
    const folders = new Set<string>();
    const add = (path: string, isFolder: boolean): void => {
      const nameAt = path.lastIndexOf('/') + 1;
      entries.push({ path, isFolder, key: path.toLowerCase() + (isFolder ? '/' : ''), nameAt });
      const parent = path.slice(0, Math.max(0, nameAt - 1));
      if (parent === '' || folders.has(parent)) return;
      folders.add(parent);
      add(parent, true);
    };
    await walkFiles(this.project.root, this.#closing.signal, (path) => {
      add(path, false);
      return entries.length < MAX_ENTRIES;
    });
    this.#listedAt = Date.now();
    return (this.#entries = entries);
  }
}

const indexOf = perOwner((project: Project) => new FileIndex(project));

/** The files and folders whose path holds the query's letters in order, best first. */
export function searchFiles(project: Project, query: string, limit: number): Promise<FileMatch[]> {
  return indexOf(project).search(withSlashes(query).toLowerCase().trim().replace(/^\.\//, ''), limit);
}

async function rank(entries: Entry[], query: string, limit: number): Promise<FileMatch[]> {
  let best: { entry: Entry; cost: number }[] = [];
  let worst = Infinity;
  for (let start = 0; start < entries.length; start += SLICE) {
    if (start > 0) await yieldToOthers();
    for (const entry of entries.slice(start, start + SLICE)) {
      const cost = costOf(entry, query);
      if (cost !== undefined && cost <= worst) best.push({ entry, cost });
    }
    best = best.sort((a, b) => a.cost - b.cost || (a.entry.key < b.entry.key ? -1 : 1)).slice(0, limit);
    worst = best[limit - 1]?.cost ?? Infinity;
  }
  return best.map(({ entry: { path, isFolder } }) => ({ path, isFolder }));
}

/** Lower is better: the start of the name, then inside the name, inside the path, and scattered letters. */
function costOf({ key, nameAt }: Entry, query: string): number | undefined {
  if (query === '') return nameAt * 1000 + (key.startsWith('.') ? 500 : 0);
  const gaps = gapsIn(key, query, 0);
  if (gaps === undefined) return undefined;
  const inName = key.indexOf(query, nameAt);
  if (inName >= 0) return (inName === nameAt ? 0 : 1000) + (key.length - nameAt) * 4 + nameAt;
  if (key.includes(query)) return (key.startsWith(query) ? 2000 : 3000) + key.length;
  const nameGaps = gapsIn(key, query, nameAt);
  return (nameGaps === undefined ? 6000 + gaps * 50 : 4000 + nameGaps * 50) + key.length;
}

function gapsIn(key: string, query: string, from: number): number | undefined {
  let [gaps, at] = [0, from];
  for (let index = 0; index < query.length; index++) {
    const found = key.indexOf(query.charAt(index), at);
    if (found < 0) return undefined;
    if (found > at) gaps++;
    at = found + 1;
  }
  return gaps;
}
