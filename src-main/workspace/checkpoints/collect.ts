import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../../core/errors.ts';
import { tryLock } from '../../core/lock.ts';

/** Collecting goes a little under the cap, so that it is not needed again at once. */
const TARGET = 0.9;

interface Item {
  path: string;
  bytes: number;
  modified: number;
  isBaseline: boolean;
}

/**
 * Brings the checkpoints of all projects under `cap` bytes. Baselines that no process is using go first, since
 * they can be copied again, and then the oldest steps. The newest step always stays.
 */
export async function collectGarbage(projectsFolder: string, cap: number): Promise<void> {
  const items: Item[] = [];
  for (const project of await namesIn(projectsFolder)) {
    const folder = join(projectsFolder, project, 'checkpoints');
    const baselines = (await namesIn(folder)).filter((name) => /^baseline-\d+$/.test(name));
    const steps = (await namesIn(join(folder, 'steps'))).map((name) => join('steps', name));
    for (const [index, name] of [...baselines, ...steps].entries()) {
      const isBaseline = index < baselines.length;
      const path = join(folder, name);
      const stats = await stat(isBaseline ? join(path, 'pack') : path).catch(nullIfMissing);
      if (stats) items.push({ path, bytes: stats.size, modified: stats.mtimeMs, isBaseline });
    }
  }

  let total = items.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= cap) return;
  items.sort((a, b) => Number(b.isBaseline) - Number(a.isBaseline) || a.modified - b.modified);
  for (const { path, bytes, isBaseline } of items.slice(0, -1)) {
    if (total <= cap * TARGET) return;
    const lock = isBaseline ? tryLock(`${path}.lock`) : undefined;
    // A baseline in use has a budget of its own, and must not push history out.
    total -= bytes;
    if (lock && 'holder' in lock) continue;
    await rm(path, { recursive: true, force: true }).finally(() => lock?.release());
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(nullIfMissing)) ?? [];
}
