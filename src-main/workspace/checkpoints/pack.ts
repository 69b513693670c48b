import { constants, fdatasync, fstatSync, ftruncateSync, openSync, readFileSync } from 'node:fs';
import { readSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const INDEX_VERSION = 1;
const BUFFER_BYTES = 2 ** 20;

/** A file whose content is in the pack, and the `stat` values that it had then. */
export interface Kept {
  kind: 'kept';
  offset: number;
  size: number;
  mode: number;
  inode: number;
  modified: number;
  /** Zero when the file was so fresh that another write could leave its times the same. */
  changed: number;
}

type Row = [
  path: string,
  offset: number,
  size: number,
  mode: number,
  inode: number,
  modified: number,
  changed: number,
];

/** The baseline's contents in one append-only file, since a file for each would cost ten times as much. */
export class Pack {
  /** What an earlier run kept, by relative path. */
  readonly earlier = new Map<string, Kept>();
  readonly #file: number;
  readonly #index: string;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #flushed = 0;
  #generation = 0;

  constructor(folder: string) {
    this.#index = join(folder, 'index.json');
    this.#file = openSync(join(folder, 'pack'), constants.O_RDWR | constants.O_CREAT, 0o600);
    if (!this.#loadIndex()) this.clear();
  }

  get size(): number {
    return this.#flushed + this.#buffered;
  }

  /** Returns the content's offset. */
  add(content: Buffer): number {
    const offset = this.size;
    if (this.#buffered + content.length > BUFFER_BYTES) this.flush();
    if (content.length > BUFFER_BYTES) this.#write(content);
    else this.#buffered += content.copy(this.#buffer, this.#buffered);
    return offset;
  }

  read({ offset, size }: Kept): Buffer {
    const content = Buffer.allocUnsafe(size);
    const start = offset - this.#flushed;
    const read =
      start >= 0
        ? this.#buffer.copy(content, 0, start, start + size)
        : readSync(this.#file, content, 0, size, offset);
    if (read < size) throw new Error('The copy of the project is damaged.');
    return content;
  }

  clear(): void {
    this.#generation++;
    rmSync(this.#index, { force: true });
    ftruncateSync(this.#file);
    this.earlier.clear();
    this.#flushed = this.#buffered = 0;
  }

  /** An index only ever points at bytes that have reached the disk. False if the pack was cleared meanwhile. */
  async saveIndex(files: Iterable<[string, Kept]>): Promise<boolean> {
    this.flush();
    const [size, generation] = [this.size, this.#generation];
    await promisify(fdatasync)(this.#file);
    if (generation !== this.#generation) return false;
    const rows: Row[] = [];
    for (const [path, kept] of files) {
      if (kept.offset + kept.size > size) continue;
      rows.push([path, kept.offset, kept.size, kept.mode, kept.inode, kept.modified, kept.changed]);
    }
    writeFileSync(`${this.#index}.new`, JSON.stringify({ version: INDEX_VERSION, size, rows }));
    renameSync(`${this.#index}.new`, this.#index);
    return true;
  }

  /** The index is only a cache, so one that cannot be used is simply dropped. */
  #loadIndex(): boolean {
    try {
      const index = JSON.parse(readFileSync(this.#index, 'utf8')) as {
        version: number;
        size: number;
        rows: Row[];
      };
      if (index.version !== INDEX_VERSION || fstatSync(this.#file).size < index.size) return false;
      for (const [path, offset, size, mode, inode, modified, changed] of index.rows) {
        this.earlier.set(path, { kind: 'kept', offset, size, mode, inode, modified, changed });
      }
      this.#flushed = fstatSync(this.#file).size;
      return true;
    } catch {
      return false;
    }
  }

  flush(): void {
    this.#write(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #write(content: Buffer): void {
    for (let done = 0; done < content.length;) {
      done += writeSync(this.#file, content, done, content.length - done, this.#flushed + done);
    }
    this.#flushed += content.length;
  }
}
