import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Engine, type EngineOptions } from '../core/engine.ts';

export { version } from '../../package.json';

/** Hosts only ever run bundled, from `dist/main`. */
export const PACKAGE_ROOT = join(import.meta.dirname, '..', '..');

export function cassHome(): string {
  return resolve(process.env.CASS_HOME || join(homedir(), '.cass'));
}

export function createEngine(
  options: Pick<EngineOptions, 'flags' | 'interactive' | 'fetch' | 'modelFetch'> & { home?: string },
): Engine {
  return new Engine({ home: cassHome(), docs: join(PACKAGE_ROOT, 'docs'), env: process.env, ...options });
}
