import { statSync } from 'node:fs';
import type * as z from 'zod';
import { BrokenFileError, readJsonFile, writeJsonFile } from './json-file.ts';

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeNs}` : 'missing';
  } catch {
    return 'unreadable';
  }
}

/** A JSON file that is parsed again only when it has changed, whoever changed it. */
export class StoredFile<Value> {
  #stamp?: string;
  #value: Value;
  #problem?: BrokenFileError;

  constructor(
    readonly path: string,
    private readonly schema: () => z.ZodType<Value>,
    private readonly empty: Value,
    private readonly mode?: number,
  ) {
    this.#value = empty;
  }

  /** While the file is broken, this is what it last held. */
  get value(): Value {
    this.#refresh();
    return this.#value;
  }

  get problem(): BrokenFileError | undefined {
    this.#refresh();
    return this.#problem;
  }

  /** Lets `change` edit a copy, and saves it. Refuses while the file is broken. */
  update(change: (value: Value) => void): void {
    const { problem } = this;
    if (problem) throw problem;
    const value = structuredClone(this.#value);
    change(value);
    if (JSON.stringify(value) === JSON.stringify(this.#value)) return;
    writeJsonFile(this.path, value, this.mode);
    this.#stamp = undefined;
  }

  #refresh(): void {
    const stamp = stampOf(this.path);
    if (stamp === this.#stamp) return;
    try {
      this.#value = readJsonFile(this.path, this.schema) ?? this.empty;
      this.#problem = undefined;
    } catch (error) {
      if (!(error instanceof BrokenFileError)) throw error;
      this.#problem = error;
    }
    this.#stamp = stamp;
  }
}
