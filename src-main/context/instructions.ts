import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { oneLine } from '#shared/words.ts';
import { messageOf } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { formatSize } from '../workspace/files.ts';
import { displayPath } from '../workspace/paths.ts';
import { findFile, readProse } from './prose-files.ts';

export const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md'];
const KB = 1024;
const LIMITS = { 'CASS.md': { warnAt: 12 * KB, cutAt: 16 * KB }, other: { warnAt: 48 * KB, cutAt: 64 * KB } };

export interface InstructionFile {
  /** As the user sees it. */
  path: string;
  /** Empty when the file could not be read. */
  text: string;
  warning?: string;
}

/** The user's standing instructions and the project's memory, most general first. */
export async function loadInstructions(project: Project): Promise<InstructionFile[]> {
  const { origin, engine } = project;
  const above: string[] = [];
  for (let folder = origin.root; dirname(folder) !== folder;) above.unshift((folder = dirname(folder)));
  const cassFile = findInProject(project, ['CASS.md']);
  const paths = [
    findFile(engine.home, ['global.md']),
    // Folders such as /tmp can be huge, and are not listed for the sake of an odd spelling.
    ...above.map((folder) => AGENT_FILES.map((name) => join(folder, name)).find((path) => existsSync(path))),
    findInProject(project, AGENT_FILES),
    cassFile,
    findMemory(project),
  ];
  return Promise.all(
    paths.flatMap((path) =>
      path ? loadInstructionFile(project, path, path === cassFile ? 'CASS.md' : 'other') : [],
    ),
  );
}

export async function loadInstructionFile(
  { root }: Project,
  file: string,
  kind: keyof typeof LIMITS = 'other',
): Promise<InstructionFile> {
  const path = displayPath(root, file);
  const { warnAt, cutAt } = LIMITS[kind];
  try {
    const text = await readProse(file);
    const bytes = Buffer.from(text);
    if (bytes.length <= warnAt) return { path, text };
    const size = `${path} is ${formatSize(bytes.length)}`;
    if (bytes.length <= cutAt) {
      return {
        path,
        text,
        warning: `${size}. It goes with every request, and is cut at ${formatSize(cutAt)}. Shorten it.`,
      };
    }
    return {
      path,
      text: `${bytes.toString('utf8', 0, cutAt)}\n[Cut here. Read the file for the rest.]`,
      warning: `${size}, so the model gets only its first ${formatSize(cutAt)}. Shorten it.`,
    };
  } catch (error) {
    return { path, text: '', warning: `${path} was left out: ${oneLine(messageOf(error), 200)}` };
  }
}

/** A worktree lacks what git does not track, so the folder that it came from counts too. */
function findInProject({ root, origin }: Project, names: string[], folder = ''): string | undefined {
  const own = findFile(join(root, folder), names);
  return own ?? (root === origin.root ? undefined : findFile(join(origin.root, folder), names));
}

export function findMemory(project: Project): string | undefined {
  const inFolder = (folder: string): string | undefined => findInProject(project, ['MEMORY.md'], folder);
  return inFolder('') ?? inFolder('.cass/memory') ?? inFolder('.yaac/memory');
}

/** Where memory is, or else where it will be written: never in a worktree, which does not last. */
export function memoryPath(project: Project): string {
  return findMemory(project) ?? join(project.origin.root, '.cass', 'memory', 'MEMORY.md');
}
