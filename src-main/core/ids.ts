import { createHash, randomUUID } from 'node:crypto';

/** Twelve hex digits: short enough to type, and safe in a file name on any system. */
export function newId(): string {
  return randomUUID().slice(-12);
}

export function hashOf(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}
