import type { TrustEntry } from '../contract/settings.ts';

export function isWaiting({ state }: TrustEntry): boolean {
  return state === 'new' || state === 'changed';
}
