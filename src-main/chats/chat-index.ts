import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { nullIfMissing } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { Project } from '../core/project.ts';
import { chatFile, chatFolder } from './chat-files.ts';
import { parseLine } from './log-reader.ts';
import { titleFrom, UNTITLED } from './log.ts';

export interface IndexEntry {
  id: string;
  title: string;
  updatedAt: number;
  size: number;
  worktree?: string;
}

const STATS_AT_ONCE = 200;

/** The titles of a project's saved chats. Its file is only a cache: whatever is stale or missing is read again. */
class ChatIndex {
  readonly #cacheFile: string;
  #entries?: Map<string, IndexEntry>;

  constructor(private readonly stateFolder: string) {
    this.#cacheFile = join(stateFolder, 'chat-index.json');
  }

  /** The caller knows more about the chats in `except`, which are open. */
  async list(except: ReadonlySet<string>): Promise<IndexEntry[]> {
    const known = (this.#entries ??= await this.#loadCache());
    const names = (await readdir(chatFolder(this.stateFolder)).catch(nullIfMissing)) ?? [];
    const ids = names
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => basename(name, '.jsonl'))
      .filter((id) => !except.has(id));

    const entries: IndexEntry[] = [];
    for (let start = 0; start < ids.length; start += STATS_AT_ONCE) {
      const batch = ids.slice(start, start + STATS_AT_ONCE).map((id) => this.#entry(id, known.get(id)));
      for (const entry of await Promise.allSettled(batch)) {
        if (entry.status === 'fulfilled') entries.push(entry.value);
      }
    }
    if (entries.some((entry) => entry !== known.get(entry.id)) || entries.length < known.size) {
      this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
      await writeFile(this.#cacheFile, JSON.stringify(entries), { mode: 0o600 }).catch(() => {});
    }
    return entries;
  }

  async #entry(id: string, cached?: IndexEntry): Promise<IndexEntry> {
    const path = chatFile(this.stateFolder, id);
    const { size, mtimeMs } = await stat(path);
    if (cached?.size === size && cached.updatedAt === mtimeMs) return cached;
    return { id, size, updatedAt: mtimeMs, ...summarise(await readFile(path)) };
  }

  async #loadCache(): Promise<Map<string, IndexEntry>> {
    const entry = z.object({
      id: z.string(),
      title: z.string(),
      updatedAt: z.number(),
      size: z.number(),
      worktree: z.string().optional(),
    });
    try {
      const entries = z.array(entry).parse(JSON.parse(await readFile(this.#cacheFile, 'utf8')));
      return new Map(entries.map((cached) => [cached.id, cached]));
    } catch {
      return new Map();
    }
  }
}

export const chatIndexOf = perOwner((project: Project) => new ChatIndex(project.stateFolder));

function summarise(log: Buffer): Pick<IndexEntry, 'title' | 'worktree'> {
  const lineAt = (start: number): ReturnType<typeof parseLine> => {
    const end = log.indexOf('\n', start + 1);
    return start < 0 ? undefined : parseLine(log.toString('utf8', start, end < 0 ? undefined : end));
  };
  const header = lineAt(log.indexOf('{"type":"header"'));
  const named = lineAt(log.lastIndexOf('\n{"type":"title"'));
  const first = lineAt(log.indexOf('\n{"type":"user"'));
  const untitled = first?.type === 'user' ? titleFrom(first.text) : UNTITLED;
  return {
    title: named?.type === 'title' ? named.text : untitled,
    worktree: header?.type === 'header' ? header.worktree : undefined,
  };
}
