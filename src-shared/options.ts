/** In rising order of rights. */
export const ACCESS_MODES = ['read-only', 'workspace-edit', 'full-access'] as const;
export type AccessMode = (typeof ACCESS_MODES)[number];

export const EFFORTS = ['off', 'low', 'medium', 'high'] as const;
export type Effort = (typeof EFFORTS)[number];

export function lesserAccess(a: AccessMode, b: AccessMode): AccessMode {
  return ACCESS_MODES.indexOf(a) < ACCESS_MODES.indexOf(b) ? a : b;
}
