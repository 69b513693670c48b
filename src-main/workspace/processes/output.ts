import { createWriteStream, mkdirSync, type WriteStream } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const KEPT_AT_EACH_END = 50_000;
const LONGEST_SECRET = 4096;
const MAX_SAVED_BYTES = 512 * 1024 * 1024;

/** The start and the end of a text of any length, in bounded memory. */
export class HeadAndTail {
  #head = '';
  #tail = '';
  #length = 0;

  /** Whether `more` characters can be added with nothing lost. */
  fits(more: number): boolean {
    return this.#length + more <= 2 * KEPT_AT_EACH_END;
  }

  add(text: string): void {
    const room = KEPT_AT_EACH_END - this.#head.length;
    this.#length += text.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room);
    if (this.#tail.length > 2 * KEPT_AT_EACH_END) this.#tail = this.#tail.slice(-KEPT_AT_EACH_END);
  }

  get raw(): string {
    if (this.fits(0)) return this.#head + this.#tail;
    const omitted = this.#length - 2 * KEPT_AT_EACH_END;
    const head = this.#head.replace(/[\uD800-\uDBFF]$/, '');
    const tail = this.#tail.slice(-KEPT_AT_EACH_END).replace(/^[\uDC00-\uDFFF]/, '');
    return `${head}\n[… ${omitted} characters left out …]\n${tail}`;
  }

  /** As a terminal would leave it: no escape codes, and only the last state of a progress bar. */
  get text(): string {
    return stripVTControlCharacters(this.raw)
      .split('\n')
      .map((line) => line.split('\r').findLast(Boolean) ?? '')
      .join('\n');
  }
}

export interface OutputLog {
  path: string;
  /** Takes secrets out of what is saved. */
  conceal: (text: string) => string;
}

/** A command's output. Once it outgrows memory, all of it goes to `log`, if one is given. */
export class CommandOutput {
  readonly #kept = new HeadAndTail();
  #file?: WriteStream;
  #savedBytes = 0;
  /** A secret may be split between two pieces, so an unfinished word waits for the next. */
  #lastWord = '';

  constructor(private log?: OutputLog) {}

  get text(): string {
    return this.#kept.text;
  }

  get savedAt(): string | undefined {
    return this.#file && this.log?.path;
  }

  /** Returns a promise when the disk is behind, and the caller should wait before adding more. */
  add(text: string): Promise<void> | undefined {
    const earlier = !this.#file && !this.#kept.fits(text.length) ? this.#startSaving() : this.#lastWord;
    this.#kept.add(text);
    const { log } = this;
    const file = this.#file;
    if (!log || !file?.writable) return undefined;
    this.#savedBytes += Buffer.byteLength(text);
    if (this.#savedBytes > MAX_SAVED_BYTES) return void file.end('\n[Output past 512 MB was not saved.]\n');

    const whole = log.conceal(earlier + text);
    let end = whole.length;
    while (end > Math.max(0, whole.length - LONGEST_SECRET) && /[!-~]/.test(whole.charAt(end - 1))) end--;
    this.#lastWord = whole.slice(end);
    return new Promise((resolve) => file.write(whole.slice(0, end), () => resolve()));
  }

  async close(): Promise<void> {
    const file = this.#file;
    if (file?.writable) file.end(this.#lastWord);
    if (file && !file.closed) await new Promise<void>((resolve) => file.once('close', resolve));
  }

  /** Gives the output so far. A full disk costs the saved copy, not the command. */
  #startSaving(): string {
    if (!this.log) return '';
    try {
      mkdirSync(dirname(this.log.path), { recursive: true, mode: 0o700 });
      this.#file = createWriteStream(this.log.path, { mode: 0o600 }).on(
        'error',
        () => (this.log = undefined),
      );
    } catch {
      this.log = undefined;
    }
    return this.#kept.raw;
  }
}
