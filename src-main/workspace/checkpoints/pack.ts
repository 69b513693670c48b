import { constants, fstatSync, ftruncateSync, openSync, readFileSync } from 'node:fs';
import { readSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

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

interface Index {
  version: number;
  /** Of the pack's first `size` bytes. */
  checksum: number;
  size: number;
  rows: Row[];
}

/** The baseline's contents in one append-only file, since a file for each would cost ten times as much. */
export class Pack {
  /** What an earlier run kept, by relative path. */
  readonly earlier = new Map<string, Kept>();
  readonly #file: number;
  readonly #index: string;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #flushed = 0;
  #checksum = 0;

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
    rmSync(this.#index, { force: true });
    ftruncateSync(this.#file);
    this.earlier.clear();
    this.#flushed = this.#buffered = this.#checksum = 0;
  }

  /** Nothing is synced: after a power cut, the checksum tells whether the pack is whole. */
  saveIndex(files: Iterable<[string, Kept]>): void {
    this.flush();
    const [size, checksum] = [this.size, this.#checksum];
    const rows: Row[] = [];
    for (const [path, kept] of files) {
      rows.push([path, kept.offset, kept.size, kept.mode, kept.inode, kept.modified, kept.changed]);
    }
    writeFileSync(`${this.#index}.new`, JSON.stringify({ version: INDEX_VERSION, size, checksum, rows }));
    renameSync(`${this.#index}.new`, this.#index);
  }

  /** The index is only a cache, so one that cannot be used is simply dropped. */
  #loadIndex(): boolean {
    try {
      const index = JSON.parse(readFileSync(this.#index, 'utf8')) as Index;
      if (index.version !== INDEX_VERSION) return false;
      this.#checkUpTo(index.size);
      if (this.#checksum !== index.checksum) return false;
      for (const [path, offset, size, mode, inode, modified, changed] of index.rows) {
        this.earlier.set(path, { kind: 'kept', offset, size, mode, inode, modified, changed });
      }
      this.#checkUpTo(fstatSync(this.#file).size);
      return true;
    } catch {
      return false;
    }
  }

  flush(): void {
    this.#write(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #checkUpTo(end: number): void {
    while (this.#flushed < end) {
      const wanted = Math.min(BUFFER_BYTES, end - this.#flushed);
      const read = readSync(this.#file, this.#buffer, 0, wanted, this.#flushed);
      if (read === 0) throw new Error('The pack is cut short.');
      this.#checksum = crc32(this.#buffer.subarray(0, read), this.#checksum);
      this.#flushed += read;
    }
  }

  #write(content: Buffer): void {
    if (content.length === 0) return;
    for (let done = 0; done < content.length;) {
      done += writeSync(this.#file, content, done, content.length - done, this.#flushed + done);
    }
    this.#flushed += content.length;
    this.#checksum = crc32(content, this.#checksum);
  }
}
