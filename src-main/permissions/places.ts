import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import type { Chat } from '../chats/chat.ts';
import type { Engine } from '../core/engine.ts';
import { isInside, resolvePath } from '../workspace/paths.ts';
import { holdsToken, isSecret, plainSegments } from './secrets.ts';

export type Concern = 'docs' | 'secret' | 'protected' | 'outside';

/** Besides `.git`, these hold what Cass or git runs later. */
export const PROTECTED_NAMES = ['.cass', '.yaac', '.mcp.json', '.husky', '.githooks'];
/** The parts of `.cass/` that hold prose for the model, not configuration. */
const PROSE_FOLDERS = ['memory', 'skills', 'agents'];

/** Folders, in a project or the user's home, where other agents keep skills that Cass reads too. */
export const SKILL_HOMES = ['.yaac', '.agents', '.claude'];

export function homeFolder(engine: Engine): string {
  return engine.env.HOME ?? engine.env.USERPROFILE ?? homedir();
}

export function skillFolders(engine: Engine): string[] {
  const shared = SKILL_HOMES.map((name) => join(homeFolder(engine), name));
  return [engine.home, ...shared].map((folder) => join(folder, 'skills'));
}

/** Why using a path needs more than ordinary rights. Both its spelling and the place it leads to count. */
export function concernAbout(chat: Chat, given: string, use: 'read' | 'write'): Concern | undefined {
  const { root } = chat.project;
  const real = resolvePath(root, given);
  const spelled = resolve(
    root,
    given.replace(/^~(?=$|[/\\])/, () => homedir()),
  );
  if (use === 'write' && isInside(resolvePath(root, chat.engine.docs), real)) return 'docs';
  // The folders above the project say nothing about the files in it.
  const names = [real, spelled].map((path) => (isInside(root, path) ? relative(root, path) : path));
  if (names.some(isSecret) || holdsToken(real)) return 'secret';
  if (!inWorkspace(chat, real))
    return use === 'read' && isReference(chat, spelled, real) ? undefined : 'outside';
  return use === 'write' && names.some(makesCodeRun) ? 'protected' : undefined;
}

/** Cass's own state is no part of a workspace that happens to contain it, such as the home folder. */
function inWorkspace({ project, engine }: Chat, real: string): boolean {
  if (!isInside(project.root, real)) return false;
  const state = resolvePath(project.root, engine.home);
  return !(isInside(project.root, state) && isInside(state, real));
}

function isReference(chat: Chat, spelled: string, real: string): boolean {
  const { engine, project } = chat;
  const skills = skillFolders(engine);
  // A skill is often a link into the user's dotfiles.
  const linkedSkill = skills
    .filter((folder) => isInside(folder, spelled))
    .map((folder) => join(folder, relative(folder, spelled).split(sep)[0] ?? ''));
  return [engine.docs, join(engine.home, 'global.md'), chat.top.outputFolder, ...skills, ...linkedSkill].some(
    (place) => isInside(resolvePath(project.root, place), real),
  );
}

function makesCodeRun(path: string): boolean {
  const segments = plainSegments(path);
  return segments.some((segment, index) => {
    if (segment === '.cass' && PROSE_FOLDERS.includes(segments[index + 1] ?? '')) return false;
    return segment === '.git' || PROTECTED_NAMES.includes(segment);
  });
}
