import { closeSync, openSync, readSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { BodyOf } from '#shared/records/index.ts';
import { nullIfMissing, UserError } from '../../core/errors.ts';
import { hashOf } from '../../core/ids.ts';
import { pacer } from '../../core/pace.ts';
import { SMALL_FILE } from '../files.ts';
import type { Transition, Version } from './version.ts';

const STEP_VERSION = 1;
const LENGTH_BYTES = 4;
const BATCH_BYTES = 2 ** 20;

export type Mark = Omit<BodyOf<'checkpoint'>, 'type' | 'step' | 'fileCount' | 'paths'>;

/** Enough to write the step's record in its chat, should Cass die before it does. */
export interface StepOwner {
  chat: string;
  mark: Mark;
}

/** What one edit, command or restore did to the files. */
export interface Step {
  id: string;
  owner?: StepOwner;
  /** Commands: when this one started, in epoch milliseconds. */
  startedAt?: number;
  /** In time order. A path comes twice when another step changed it in the middle of this one. */
  changes: Transition[];
  madeFolders: string[];
  removedFolders: string[];
  /** By absolute path: what a folder has when this step, or its inverse, makes it. */
  folderModes?: Record<string, number | undefined>;
  caveats: string[];
}

interface Stored {
  hash: string;
  mode: number;
  offset: number;
  size: number;
}

interface Trailer extends Omit<Step, 'changes'> {
  version: number;
  changes: { path: string; before: Stored | null; after: Stored | null }[];
}

/**
 * A step is one file: its contents, then JSON that describes them, then the length of that JSON. It needs no
 * other file, so it costs one write, and collecting it is one unlink. Returns its size.
 */
export async function writeStepFile(file: FileHandle, root: string, step: Step): Promise<number> {
  const places = new Map<string, Pick<Stored, 'offset' | 'size'>>();
  let batch: Buffer[] = [];
  let size = 0;
  let written = 0;

  async function store(version: Version | null): Promise<Stored | null> {
    if (!version) return null;
    let place = places.get(version.hash);
    if (!place) {
      const content = await version.load();
      place = { offset: size, size: content.length };
      places.set(version.hash, place);
      batch.push(content);
      size += content.length;
    }
    if (size - written > BATCH_BYTES) {
      await file.writeFile(Buffer.concat(batch));
      [batch, written] = [[], size];
    }
    return { hash: version.hash, mode: version.mode, ...place };
  }

  const shorten = (path: string): string => (path.startsWith(root + sep) ? relative(root, path) : path);
  const trailer: Trailer = {
    ...step,
    version: STEP_VERSION,
    changes: [],
    madeFolders: step.madeFolders.map(shorten),
    removedFolders: step.removedFolders.map(shorten),
  };
  const pause = pacer();
  for (const { path, before, after } of step.changes) {
    await pause();
    trailer.changes.push({ path: shorten(path), before: await store(before), after: await store(after) });
  }
  const json = Buffer.from(JSON.stringify(trailer));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(json.length);
  await file.writeFile(Buffer.concat([...batch, json, length]));
  return size + json.length + LENGTH_BYTES;
}

/** Null when the file is gone or was never finished. */
export async function readStepFile(path: string, root: string): Promise<Step | null> {
  const trailer = await withFile(path, readTrailer);
  if (!trailer) return null;
  if (trailer.version > STEP_VERSION) {
    throw new UserError('A newer version of Cass wrote this checkpoint. Update Cass to use it.');
  }

  const lengthen = (short: string): string => (isAbsolute(short) ? short : resolve(root, short));
  const revive = (stored: Stored | null, name: string): Version | null =>
    stored && {
      hash: stored.hash,
      mode: stored.mode,
      async load() {
        const content = await readStored(path, stored);
        if (content && hashOf(content) === stored.hash) return content;
        throw new UserError(`The saved copy of ${name} is damaged or gone, so nothing was written.`);
      },
    };
  return {
    ...trailer,
    changes: trailer.changes.map(({ path: name, before, after }) => ({
      path: lengthen(name),
      before: revive(before, name),
      after: revive(after, name),
    })),
    madeFolders: trailer.madeFolders.map(lengthen),
    removedFolders: trailer.removedFolders.map(lengthen),
  };
}

async function readTrailer(file: FileHandle): Promise<Trailer | null> {
  const end = (await file.stat()).size - LENGTH_BYTES;
  if (end < 0) return null;
  const length = (await readAt(file, end, LENGTH_BYTES)).readUInt32BE();
  if (length > end) return null;
  const json = await readAt(file, end - length, length);
  try {
    const trailer = JSON.parse(json.toString()) as Trailer | null;
    return trailer?.version ? trailer : null;
  } catch {
    return null;
  }
}

async function readStored(path: string, { offset, size }: Stored): Promise<Buffer | null> {
  if (size > SMALL_FILE) return withFile(path, (file) => readAt(file, offset, size));
  const content = Buffer.alloc(size);
  let file: number | undefined;
  try {
    readSync((file = openSync(path, 'r')), content, 0, size, offset);
    return content;
  } catch (error) {
    return nullIfMissing(error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

async function readAt(file: FileHandle, offset: number, size: number): Promise<Buffer> {
  return (await file.read(Buffer.alloc(size), 0, size, offset)).buffer;
}

async function withFile<Result>(
  path: string,
  use: (file: FileHandle) => Promise<Result>,
): Promise<Result | null> {
  const file = await open(path).catch(nullIfMissing);
  return file && use(file).finally(() => file.close());
}
