/** A failure that the user or the model can act on. Its message names the cause and the next step. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  // Any write can meet a full disk. Running out of file watchers has the same code.
  if (hasCode(error, 'ENOSPC', 'EDQUOT') && (error as NodeJS.ErrnoException).syscall !== 'watch') {
    return 'The disk is full. Free some space';
  }
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** For `.catch()`: a missing file gives null, and any other failure stays one. */
export function nullIfMissing(error: unknown): null {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
  throw error;
}
