import { createRequire } from 'node:module';
import { join } from 'node:path';

export const CHECKOUT = join(import.meta.dirname, '..');
export const LAUNCHER = join(CHECKOUT, 'bin', 'cass.js');
export const BROWSER = join(CHECKOUT, 'testing', 'browser.js');

/** Chromium refuses to sandbox a process of root's. */
export const ELECTRON_SWITCHES = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function electronBinary(): string {
  return createRequire(import.meta.url)('electron') as string;
}
