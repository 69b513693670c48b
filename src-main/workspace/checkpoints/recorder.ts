import { join } from 'node:path';
import { hashOf } from '../../core/ids.ts';
import { Baseline, FILE_LIMIT_MB, type BaselineOptions, type Entry, type Uncovered } from './baseline.ts';
import { changesDuring, CommandLog, foldersMadeDuring, type Begun } from './command-log.ts';
import type { Journal } from './journal.ts';
import { Pack, type Kept } from './pack.ts';
import { describeHead } from './repository.ts';
import type { Step } from './step-file.ts';
import { same, UNKEPT, type Transition, type Version } from './version.ts';

const NAMES_SHOWN = 5;
const TOLERATED_WASTE = 8 * 2 ** 20;
const INTERRUPTED = 'Cass ended while this ran, so changes made soon after may be included.';
const REASONS: Record<Uncovered['reason'], string> = {
  ignored: 'ignored',
  large: `over ${FILE_LIMIT_MB} MB`,
  full: 'no room in the checkpoint store',
  unreadable: 'not readable',
};

/** What has happened since a command started. */
interface Recording extends Begun {
  startedAt: number;
  /** The journal's length then. */
  position: number;
  head: string;
  overlapped: boolean;
  /** Only after a crash, when `changes` knows of files alone. */
  madeFolders?: string[];
  changes: Map<string, { before?: Entry; after?: Entry }>;
}

export interface Opened {
  /** Says what the baseline does not hold. */
  leftOut: string[];
  /** The id of a command that the last run died under. */
  interrupted?: string;
}

export interface Recorded {
  /** Absolute. */
  paths: string[];
  caveats: string[];
  /** The size of the step, or zero when there was nothing to save. */
  bytes: number;
}

/** Turns what commands do to the baseline into steps of the journal. Its methods must not overlap. */
export class Recorder {
  readonly #pack: Pack;
  readonly #baseline: Baseline;
  readonly #log: CommandLog;
  readonly #recordings = new Map<string, Recording>();
  /** What changed since the last command started. Absent while the whole baseline is being taken. */
  #unlogged?: Map<string, Kept | null>;

  constructor(
    private readonly options: BaselineOptions,
    private readonly journal: Journal,
  ) {
    this.#pack = new Pack(options.folder);
    this.#log = new CommandLog(options.folder);
    this.#baseline = new Baseline(options, this.#pack);
    this.#baseline.onChange = (path, before, after, quiet) => {
      this.#unlogged?.set(path, after?.kind === 'kept' ? after : null);
      if (quiet) return;
      for (const { changes } of this.#recordings.values()) {
        changes.set(path, { before: changes.has(path) ? changes.get(path)?.before : before, after });
      }
    };
  }

  /** Takes the first copy. A command that the last run died under is then still to be ended. */
  async open(tracked: string[]): Promise<Opened> {
    const [size, count] = [this.#pack.size, this.#pack.earlier.size];
    // A pack that failed its check is empty, and the log then points at nothing.
    const cut = size > 0 ? this.#log.findInterrupted(this.#pack.earlier) : undefined;
    this.#baseline.cover(tracked);
    await this.#baseline.refresh();
    const leftOut = this.#leftOut();
    const isIndexed = size > 0 && size === this.#pack.size && count === [...this.#baseline.files()].length;
    if (!cut || (await this.journal.read(cut.id))) {
      this.#startLog(isIndexed);
      return { leftOut };
    }

    const { id, startedAt, position, head } = cut;
    const owner = cut.owner && { ...cut.owner, mark: { ...cut.owner.mark, caveats: [INTERRUPTED] } };
    const changes = changesDuring(cut, this.options.root, new Map(this.#baseline.files()));
    const created = [...changes].filter(([, { before, after }]) => after && !before).map(([path]) => path);
    const madeFolders = foldersMadeDuring(cut, this.options.root, created);
    this.#recordings.set(id, {
      id,
      owner,
      startedAt,
      position,
      head,
      overlapped: false,
      changes,
      madeFolders,
    });
    return { leftOut, interrupted: id };
  }

  /** Whatever happened up to now is not the command's doing. */
  async begin(command: Begun): Promise<void> {
    await this.#baseline.refresh();
    const waste = this.#pack.size - this.#baseline.keptBytes;
    const tolerated = Math.min(this.#baseline.keptBytes + TOLERATED_WASTE, this.options.budget / 2);
    if (waste > tolerated && this.#recordings.size === 0) {
      this.#unlogged = undefined;
      await this.#baseline.rebuild();
      this.#startLog(false);
    }

    const start = {
      ...command,
      startedAt: Date.now(),
      position: this.journal.length,
      head: describeHead(this.options.root),
    };
    const others = command.isJob ? [] : [...this.#recordings.values()].filter(({ isJob }) => !isJob);
    for (const other of others) other.overlapped = true;
    this.#recordings.set(command.id, { ...start, overlapped: others.length > 0, changes: new Map() });
    if (command.isJob) return;
    this.#pack.flush();
    this.#log.start(start, [...(this.#unlogged ?? [])]);
    this.#unlogged?.clear();
  }

  async end(id: string): Promise<Recorded> {
    const recorded = await this.#save(id);
    this.#log.end(id);
    // The last run's log is needed until its interrupted command is saved.
    if (!this.#unlogged) this.#startLog(false);
    return recorded;
  }

  forget(id: string): void {
    this.#recordings.delete(id);
  }

  async #save(id: string): Promise<Recorded> {
    const recording = this.#recordings.get(id);
    if (!recording) throw new Error('the copy of the project was lost while the command ran');
    await this.#baseline.refresh();
    this.#recordings.delete(id);

    const others = await this.journal.since(recording.position);
    const { step, missed } = this.#describe(id, recording, others);
    const caveats = describeUncovered('Changed, but not covered', missed);
    const head = describeHead(this.options.root);
    if (recording.head && head !== recording.head) {
      const move = head ? `moved from ${recording.head} to ${head}` : `was ${recording.head}, and is gone`;
      caveats.push(`Git's HEAD ${move}. A restore changes files only, never commits or branches.`);
    }
    if (step.changes.length === 0) return { paths: [], caveats, bytes: 0 };

    if (recording.overlapped)
      caveats.push('Another command ran at the same time, and some changes may be its.');
    const bytes = await this.journal.prepare({ ...step, caveats: [...caveats, ...this.#leftOut()] });
    this.journal.commit(id);
    return { paths: [...new Set(step.changes.map(({ path }) => path))], caveats, bytes };
  }

  #describe(id: string, recording: Recording, others: Step[]): { step: Step; missed: [string, Uncovered][] } {
    const { startedAt, owner, madeFolders = [] } = recording;
    const step: Step = {
      id,
      owner,
      startedAt,
      changes: [],
      madeFolders,
      removedFolders: [],
      caveats: [],
    };
    const missed: [string, Uncovered][] = [];
    const known = knownWrites(others, startedAt);
    for (const [name, { before, after }] of recording.changes) {
      const path = join(this.options.root, name);
      if (before?.kind === 'uncovered') {
        // Cass's own edit is covered, and a folder that is no longer ignored has not changed.
        if (!known.has(path) && after?.kind !== 'folder') missed.push([name, before]);
        continue;
      }
      if (after?.kind === 'uncovered' && after.reason !== 'ignored') missed.push([name, after]);
      if (before?.kind !== 'folder' && after?.kind === 'folder') step.madeFolders.push(path);
      if (before?.kind === 'folder' && after?.kind !== 'folder') {
        step.removedFolders.push(path);
        (step.folderModes ??= {})[path] = before.mode;
      }
      const outgrown = before?.kind === 'kept' && after?.kind === 'uncovered';
      if (after?.kind === 'uncovered' && !outgrown) continue;
      const whole = { path, before: this.#version(before), after: outgrown ? UNKEPT : this.#version(after) };
      step.changes.push(...subtract(whole, known.get(path) ?? []));
    }
    return { step, missed };
  }

  #version(entry: Entry | undefined): Version | null {
    if (entry?.kind !== 'kept') return null;
    const load = (): Promise<Buffer> => Promise.resolve(this.#pack.read(entry));
    return { hash: hashOf(this.#pack.read(entry)), mode: entry.mode, load };
  }

  #leftOut(): string[] {
    const files = [...this.#baseline.uncovered].filter(([, { reason }]) => reason !== 'ignored');
    return describeUncovered('Not covered against commands', files);
  }

  #startLog(isIndexed: boolean): void {
    this.#log.clear();
    this.#unlogged = new Map();
    if (!isIndexed) this.#pack.saveIndex(this.#baseline.files());
  }
}

/** `startedInside` is false for another command that was already running, whose `before` is older than ours. */
type KnownWrite = Transition & { startedInside: boolean };

function knownWrites(steps: Step[], startedAt: number): Map<string, KnownWrite[]> {
  const writes = new Map<string, KnownWrite[]>();
  for (const step of steps) {
    const startedInside = (step.startedAt ?? Infinity) > startedAt;
    for (const change of step.changes) {
      writes.set(change.path, [...(writes.get(change.path) ?? []), { ...change, startedInside }]);
    }
  }
  return writes;
}

/** The parts of `whole` that no other step accounts for. */
function subtract(whole: Transition, known: KnownWrite[]): Transition[] {
  const parts: Transition[] = [];
  let before = whole.before;
  for (const write of known) {
    if (write.startedInside) parts.push({ path: whole.path, before, after: write.before });
    before = write.after;
  }
  parts.push({ ...whole, before });
  return parts.filter((part) => !same(part.before, part.after));
}

function describeUncovered(lead: string, files: [string, Uncovered][]): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const names = files.filter(([, entry]) => entry.reason === reason).map(([name]) => name);
    const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
    return names.length > 0 ? [`${lead} (${words}): ${names.slice(0, NAMES_SHOWN).join(', ')}${more}.`] : [];
  });
}
