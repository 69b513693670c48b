import { lstat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Step } from '../workspace/checkpoints/step-file.ts';
import { isRealFolder } from '../workspace/checkpoints/version.ts';

export type FolderChanges = Pick<Step, 'madeFolders' | 'removedFolders' | 'folderModes'>;

/** What `steps` would really make and remove now, so that taking them back is exact. */
export async function folderChanges(steps: FolderChanges[], skipped: Set<string>): Promise<FolderChanges> {
  const wanted = new Map<string, boolean>();
  const modes: FolderChanges['folderModes'] = {};
  for (const { madeFolders, removedFolders, folderModes } of steps) {
    Object.assign(modes, folderModes);
    for (const folder of removedFolders) wanted.set(folder, false);
    for (const folder of madeFolders) wanted.set(folder, true);
  }
  // A file that is written makes its own folders, and one that is left out needs none.
  const unneeded = foldersAbove(skipped);
  const changes: FolderChanges = { madeFolders: [], removedFolders: [], folderModes: modes };
  for (const [folder, isWanted] of wanted) {
    if (isWanted === isRealFolder(folder)) continue;
    if (!isWanted) {
      changes.removedFolders.push(folder);
      modes[folder] = (await lstat(folder)).mode;
    } else if (!unneeded.has(folder)) changes.madeFolders.push(folder);
  }
  return changes;
}

/** Every folder that holds one of `paths`, however deep. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return folders;
}
