import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { nullIfMissing } from './errors.ts';
import { hashOf, newId } from './ids.ts';

/** Contents stored under their own hash. A damaged blob counts as missing. */
export class Blobs {
  constructor(private readonly folder: string) {}

  path(blob: string): string {
    return join(this.folder, blob.slice(0, 2), blob);
  }

  async put(content: Uint8Array | string): Promise<string> {
    const blob = hashOf(content);
    const path = this.path(blob);
    if (await this.get(blob).catch(nullIfMissing)) return blob;
    const partial = `${path}.${newId()}`;
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await writeFile(partial, content, { mode: 0o600 });
      await rename(partial, path);
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
    return blob;
  }

  async get(blob: string): Promise<Buffer> {
    const content = await readFile(this.path(blob));
    if (hashOf(content) === blob) return content;
    throw Object.assign(new Error(`The saved copy at ${this.path(blob)} is damaged.`), { code: 'ENOENT' });
  }
}
