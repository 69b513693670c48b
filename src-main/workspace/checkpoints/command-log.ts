import { appendFileSync, futimesSync, lstatSync, openSync, statSync, ftruncateSync } from 'node:fs';
import { uptime } from 'node:os';
import { join, posix } from 'node:path';
import type { Kept } from './pack.ts';
import { textOrNothing } from './repository.ts';
import type { StepOwner } from './step-file.ts';

const HEARTBEAT_MS = 1000;
/** A heartbeat, plus the time that a command outlives Cass. */
const GRACE_MS = 2500;
/** File times lag the clock by up to one tick of the kernel. */
const TICK_MS = 20;

/** A command, as far as it must be known to give it a checkpoint after a crash. */
export interface Begun {
  id: string;
  owner?: StepOwner;
  /** A job that may run for hours. Its step is kept only if it is ended, and never after a crash. */
  isJob?: boolean;
}

type Start = Begun & { startedAt: number; position: number; head: string };
type Line = { end: string } | { start: Start; files: [string, Kept | null][] };

export interface Interrupted extends Start {
  /** The baseline when the command started. */
  files: Map<string, Kept>;
  diedAt: number;
}

/**
 * Carries a baseline's index forward to the start of each command, so that one that Cass dies under can still
 * be undone. It is never synced, so it is not believed after the machine has restarted.
 */
export class CommandLog {
  readonly #path: string;
  readonly #file: number;
  readonly #running = new Set<string>();
  #heartbeat?: NodeJS.Timeout;

  constructor(folder: string) {
    this.#path = join(folder, 'commands');
    this.#file = openSync(this.#path, 'a', 0o600);
  }

  /** The first command of the last run that never ended. */
  findInterrupted(index: Map<string, Kept>): Interrupted | undefined {
    let lines: Line[];
    try {
      lines = textOrNothing(this.#path)
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line) as Line);
    } catch {
      return undefined;
    }
    const ended = new Set(lines.map((line) => 'end' in line && line.end));
    const starts = lines.filter((line) => 'start' in line);
    const at = starts.findIndex(({ start }) => !ended.has(start.id));
    const start = starts[at]?.start;
    if (!start || start.startedAt < Date.now() - uptime() * 1000) return undefined;

    const files = new Map(index);
    for (const [path, kept] of starts.slice(0, at + 1).flatMap((line) => line.files)) {
      if (kept) files.set(path, kept);
      else files.delete(path);
    }
    return { ...start, files, diedAt: statSync(this.#path).mtimeMs };
  }

  clear(): void {
    ftruncateSync(this.#file);
  }

  /** `files` are those that changed since the last start. */
  start(start: Start, files: [string, Kept | null][]): void {
    this.#append({ start, files });
    this.#running.add(start.id);
    this.#heartbeat ??= setInterval(() => futimesSync(this.#file, new Date(), new Date()), HEARTBEAT_MS);
  }

  end(id: string): void {
    this.#append({ end: id });
    this.#running.delete(id);
    if (this.#running.size > 0) return;
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  #append(line: Line): void {
    appendFileSync(this.#file, `${JSON.stringify(line)}\n`);
  }
}

/** What differs from the start of the command, less the files that were written after it had ended. */
export function changesDuring(
  { files, startedAt, diedAt }: Interrupted,
  root: string,
  now: Map<string, Kept>,
): Map<string, { before?: Kept; after?: Kept }> {
  const changes = new Map<string, { before?: Kept; after?: Kept }>();
  for (const path of new Set([...files.keys(), ...now.keys()])) {
    const [before, after] = [files.get(path), now.get(path)];
    if (before && before.offset === after?.offset && before.size === after.size && before.mode === after.mode)
      continue;
    let stats;
    try {
      stats = lstatSync(join(root, path));
    } catch {
      changes.set(path, { before });
      continue;
    }
    const isOurs = stats.ctimeMs <= diedAt + GRACE_MS && (before || stats.birthtimeMs >= startedAt - TICK_MS);
    if (isOurs && (after || stats.isDirectory())) changes.set(path, { before, after });
  }
  return changes;
}

/** The folders that came into being with the command's new files. Paths are absolute. */
export function foldersMadeDuring(
  { startedAt }: Interrupted,
  root: string,
  files: Iterable<string>,
): string[] {
  const made = new Set<string>();
  for (const file of files) {
    for (let folder = posix.dirname(file); folder !== '.'; folder = posix.dirname(folder)) {
      const path = join(root, folder);
      if (made.has(path) || lstatSync(path).birthtimeMs < startedAt - TICK_MS) break;
      made.add(path);
    }
  }
  return [...made];
}
