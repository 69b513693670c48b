import { accessSync, constants, lstatSync, renameSync, unlinkSync, type Stats } from 'node:fs';
import { chmod, mkdir, open, rm, rmdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, messageOf, UserError } from '../../core/errors.ts';
import { pacer } from '../../core/pace.ts';
import { displayPath } from '../paths.ts';
import type { Journal } from './journal.ts';
import type { Step } from './step-file.ts';
import {
  currentVersion,
  isLink,
  isReal,
  isRealFolder,
  readVersion,
  reversed,
  same,
  statExactly,
  type Transition,
  type Version,
} from './version.ts';

const STAGED_AT_ONCE = 16;

/** A file is no longer what its writer last saw. */
export class ChangedMeanwhile extends UserError {}

/**
 * Writes every change of `step` or none, and returns the size of its checkpoint. The step is saved first and
 * new contents are staged beside their files, so a full disk shows before any file is replaced.
 */
export async function transact(journal: Journal, step: Step, committed: () => void): Promise<number> {
  const writer = new Writer(journal.root, step);
  let size: number;
  try {
    await writer.check();
    const madeFolders = [...new Set([...step.madeFolders, ...writer.missingFolders])];
    size = await journal.prepare({ ...step, madeFolders }, () => writer.stage());
    await writer.land();
    journal.commit(step.id);
  } catch (error) {
    await rollBack(journal);
    throw explain(error, writer.working);
  }
  committed();
  return size;
}

/** After a crash. A command's step tells of what has already happened, so it is kept. Cass's own write is taken back. */
export async function settlePending(journal: Journal): Promise<void> {
  const step = await journal.readPending();
  if (step?.startedAt === undefined) return rollBack(journal);
  journal.enlist(step);
  journal.commit(step.id);
}

/** Takes back a step that a failure or a crash cut short. A file that was changed again since is left alone. */
async function rollBack(journal: Journal): Promise<void> {
  const step = await journal.readPending();
  if (step) {
    const changes: Transition[] = [];
    for (const [index, change] of step.changes.entries()) {
      for (const folder of ancestorsOf(change.path)) {
        await rm(stagedPath(folder, step.id, index), { force: true }).catch(() => {});
      }
      const current = await currentVersion(change.path).catch(() => change.before);
      const back = reversed(change);
      // Each change keeps its place, so that a second crash finds the staged files under the same names.
      changes.push(same(current, change.after) ? back : { ...back, before: null, after: null });
    }
    const { madeFolders: removedFolders, removedFolders: madeFolders } = step;
    const writer = new Writer(journal.root, { ...step, changes, madeFolders, removedFolders });
    await writer.check({ evenReadOnly: true });
    await writer.stage();
    await writer.land();
  }
  await journal.discardPending();
}

interface Job extends Transition {
  stats: Stats | null;
  staged: string;
}

class Writer {
  readonly missingFolders = new Set<string>();
  /** The file at hand, to name in an error. */
  working = 'the change';
  readonly #jobs: Job[] = [];
  readonly #pause = pacer();

  constructor(
    private readonly root: string,
    private readonly step: Step,
  ) {}

  async check({ evenReadOnly = false } = {}): Promise<void> {
    for (const [index, change] of this.step.changes.entries()) {
      const { path, before, after } = change;
      if (same(before, after)) continue;
      await this.#pause();
      this.working = displayPath(this.root, path);
      const stats = statExactly(path);
      if (!same(await readVersion(path, stats), before)) throw this.#changed();
      // A rename would replace a read-only file without complaint.
      if (!evenReadOnly && before && before.mode === after?.mode && !isLink(before)) {
        if (!(before.mode & 0o222)) throw Object.assign(new Error('Read-only'), { code: 'EACCES' });
        accessSync(path, constants.W_OK);
      }
      const folder = stats ? dirname(path) : this.#nearestFolder(path);
      this.#jobs.push({ ...change, stats, staged: stagedPath(folder, this.step.id, index) });
    }
  }

  async stage(): Promise<void> {
    for (let start = 0; start < this.#jobs.length; start += STAGED_AT_ONCE) {
      const jobs = this.#jobs.slice(start, start + STAGED_AT_ONCE);
      const outcomes = await Promise.allSettled(jobs.map(async (job) => job.after && stage(job, job.after)));
      for (const [index, outcome] of outcomes.entries()) {
        if (outcome.status === 'fulfilled') continue;
        this.working = displayPath(this.root, jobs[index]?.path ?? '');
        throw outcome.reason;
      }
    }
  }

  /** Removals go first, since a file may take the place of a folder, or a folder that of a file. */
  async land(): Promise<void> {
    for (const job of this.#jobs.filter(({ after }) => !after)) {
      await this.#replace(job, () => unlinkSync(job.path));
    }
    for (const folder of this.step.removedFolders.toSorted((a, b) => b.length - a.length)) {
      // One that still holds something stays.
      if (isReal(folder)) await rmdir(folder).catch(() => {});
    }
    for (const job of this.#jobs.filter(({ after }) => after)) {
      await this.#replace(job, () => renameSync(job.staged, job.path));
    }
    for (const folder of this.step.madeFolders) {
      const mode = this.step.folderModes?.[folder];
      await makeRealFolder(folder)
        .then(() => (mode === undefined ? undefined : chmod(folder, (mode & 0o7777) | 0o700)))
        .catch(() => {});
    }
  }

  async #replace({ path, stats, after }: Job, act: () => void): Promise<void> {
    this.working = displayPath(this.root, path);
    await this.#pause();
    if (after) await makeRealFolder(dirname(path));
    // Nothing is awaited between this last look and the act.
    const now = lstatSync(path, { throwIfNoEntry: false });
    if (now?.isDirectory()) throw inTheWay(path);
    if (now?.ino !== stats?.ino || now?.size !== stats?.size || now?.mtimeMs !== stats?.mtimeMs) {
      throw this.#changed();
    }
    act();
  }

  #nearestFolder(path: string): string {
    for (const folder of ancestorsOf(path)) {
      if (isRealFolder(folder)) return folder;
      this.missingFolders.add(folder);
    }
    return dirname(path);
  }

  #changed(): ChangedMeanwhile {
    return new ChangedMeanwhile(
      `${this.working} changed on disk in the meantime, so nothing was written. Look at it again, then retry.`,
    );
  }
}

async function stage({ staged, stats }: Job, version: Version): Promise<void> {
  const content = await version.load();
  if (isLink(version)) return symlink(content, staged);
  const file = await open(staged, 'wx', 0o600);
  try {
    await file.writeFile(content);
    // Only root may give a file away, and others keep what they can.
    if (stats) await file.chown(stats.uid, stats.gid).catch(() => {});
    await file.chmod(version.mode & 0o7777);
    await file.datasync();
  } finally {
    await file.close();
  }
}

/** Unlike a recursive `mkdir`, this never passes through a link, which could lead out of the project. */
async function makeRealFolder(path: string): Promise<void> {
  if (isRealFolder(path)) return;
  if (dirname(path) !== path) await makeRealFolder(dirname(path));
  await mkdir(path).catch((error: unknown) => {
    throw hasCode(error, 'EEXIST') ? inTheWay(path) : error;
  });
}

function* ancestorsOf(path: string): Generator<string> {
  for (let child = path; dirname(child) !== child; child = dirname(child)) yield dirname(child);
}

function stagedPath(folder: string, step: string, index: number): string {
  return join(folder, `.cass-${step}-${index}.tmp`);
}

function inTheWay(path: string): UserError {
  return new UserError(`${path} is in the way, so nothing was written. Move it aside, then try again.`);
}

function explain(error: unknown, name: string): UserError {
  if (error instanceof UserError) return error;
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) {
    return new UserError('The disk is full, so nothing was written. Free some space, then try again.');
  }
  if (hasCode(error, 'EACCES', 'EPERM', 'EROFS')) {
    return new UserError(
      `${name} or its folder is read-only, so nothing was written. Make it writable, then try again.`,
    );
  }
  return new UserError(`Could not write ${name}, so nothing was written: ${messageOf(error)}`);
}
