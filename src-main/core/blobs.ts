import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hashOf, newId } from './ids.ts';

/** Contents stored under their own hash. A blob that exists is whole. */
export class Blobs {
  constructor(private readonly folder: string) {}

  path(blob: string): string {
    return join(this.folder, blob.slice(0, 2), blob);
  }

  async put(content: Uint8Array | string): Promise<string> {
    const blob = hashOf(content);
    const path = this.path(blob);
    if (existsSync(path)) return blob;
    const partial = `${path}.${newId()}`;
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(partial, content, { mode: 0o600 });
    await rename(partial, path);
    return blob;
  }

  get(blob: string): Promise<Buffer> {
    return readFile(this.path(blob));
  }
}
