import { closeSync, fdatasync, mkdirSync, openSync, writeSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UserError } from '../core/errors.ts';
import { tryLock } from '../core/lock.ts';

/** Appends lines to a file that this process owns. What a full disk refuses is kept, and written later. */
export class LogFile {
  #descriptor?: number;
  #unlock?: () => void;
  #unwritten: Buffer[] = [];

  constructor(readonly path: string) {}

  lock(): void {
    if (this.#unlock) return;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const attempt = tryLock(`${this.path}.lock`);
    if ('holder' in attempt) {
      const chat = basename(this.path, '.jsonl');
      throw new UserError(
        `Chat ${chat} is open in another Cass (process ${attempt.holder}). Close it there, or start a new chat.`,
      );
    }
    this.#unlock = () => attempt.release();
  }

  queue(text: string): void {
    this.#unwritten.push(Buffer.from(text));
  }

  flush(): void {
    try {
      this.lock();
      this.#descriptor ??= openSync(this.path, 'a', 0o600);
      for (let next; (next = this.#unwritten[0]);) {
        const written = writeSync(this.#descriptor, next);
        if (written < next.length) this.#unwritten[0] = next.subarray(written);
        else this.#unwritten.shift();
      }
    } catch (error) {
      throw new UserError(
        `This chat cannot be saved to ${this.path} (${messageOf(error)}). ` +
          'Free some space or mend the permissions, then try again. Nothing is lost while Cass stays open.',
      );
    }
  }

  async sync(): Promise<void> {
    this.flush();
    if (this.#descriptor !== undefined) await promisify(fdatasync)(this.#descriptor);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#unlock?.();
  }
}
