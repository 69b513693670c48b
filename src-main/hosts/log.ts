import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Engine } from '../core/engine.ts';
import { messageOf } from '../core/errors.ts';
import { redactKeys } from '../settings/keys.ts';

const MAX_LOG_BYTES = 1_000_000;

export function logPath(engine: Engine): string {
  return join(engine.home, 'logs', 'cass.log');
}

export function traceOf(error: unknown): string {
  return (error instanceof Error && error.stack) || messageOf(error);
}

/** The log is for bug reports: it gets starts and faults, never chats, and keys are masked. */
export function writeLog(engine: Engine, text: string): void {
  try {
    const path = logPath(engine);
    const line = `${new Date().toISOString()} ${redactKeys(engine, text)}\n`;
    if (engine.env.CASS_DEBUG === '1') process.stderr.write(line);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, line, { mode: 0o600 });
  } catch {
    // There is nowhere left to report this, and a full disk must not turn one fault into two.
  }
}

/** Keeps a host with a window alive through a stray error, since other chats may be in mid-run. */
export function logStrayErrors(engine: Engine): void {
  const report = (error: unknown): void => writeLog(engine, `Unexpected error: ${traceOf(error)}`);
  process.on('uncaughtException', report).on('unhandledRejection', report);
}
