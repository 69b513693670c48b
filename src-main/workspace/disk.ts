import fs from 'node:fs';
import { createRequire } from 'node:module';

/** The file system as it is. Electron's own `fs` takes a user's `.asar` file for a folder. */
export const disk: typeof fs = process.versions.electron
  ? (createRequire(import.meta.url)('original-fs') as typeof fs)
  : fs;
