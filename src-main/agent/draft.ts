import type { ChatRecord } from '#shared/records/index.ts';
import type { Chat } from '../chats/chat.ts';
import type { Draft } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { hashOf } from '../core/ids.ts';
import { readWhole } from '../workspace/files.ts';
import { displayPath, resolvePath } from '../workspace/paths.ts';

/** `path` is real. Null is no file. */
export interface FileChange {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
  /** For a new file. */
  mode?: number;
}

export function sameContent(a: Buffer | null, b: Buffer | null): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** The edits of one change, composed in memory. */
export class ChangeDraft {
  readonly #files = new Map<string, FileChange>();

  constructor(private readonly chat: Chat) {}

  get changed(): FileChange[] {
    return [...this.#files.values()].filter(({ before, after }) => !sameContent(before, after));
  }

  /** Starts a file from what it held earlier, instead of from the disk. */
  startFrom(path: string, before: Buffer | null): void {
    this.#files.set(path, { path, before, after: before });
  }

  /** Runs one call. If it fails, none of its writes count. */
  async compose<Result>(
    propose: (draft: Draft) => Promise<Result>,
  ): Promise<{ result: Result; paths: string[] }> {
    const writes = new Map<FileChange, Pick<FileChange, 'after' | 'mode'>>();
    const result = await propose({
      read: async (path) => {
        const file = await this.#load(path);
        return (writes.get(file) ?? file).after;
      },
      write: async (path, after, mode) => {
        const file = await this.#load(path);
        writes.set(file, { after, mode: mode ?? (writes.get(file) ?? file).mode });
      },
    });
    for (const [file, written] of writes) Object.assign(file, written);
    return { result, paths: [...writes.keys()].map(({ path }) => path) };
  }

  async #load(given: string): Promise<FileChange> {
    const { root } = this.chat.project;
    const path = resolvePath(root, given);
    const known = this.#files.get(path);
    if (known) return known;

    const before = await readWhole(path);
    const seen = lastSeenHash(this.chat.branch, path);
    if (before && seen !== undefined && seen !== hashOf(before)) {
      throw new UserError(
        `${displayPath(root, path)} has changed since you last read it, so nothing was written. Read it again first.`,
      );
    }
    const file = { path, before, after: before };
    this.#files.set(path, file);
    return file;
  }
}

function lastSeenHash(branch: readonly ChatRecord[], path: string): string | null | undefined {
  for (let index = branch.length - 1; index >= 0; index--) {
    const record = branch[index];
    const seen = record?.type === 'result' ? record.seen?.find((file) => file.path === path) : undefined;
    if (seen) return seen.hash;
  }
  return undefined;
}
