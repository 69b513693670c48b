import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Engine } from './engine.ts';
import { UserError } from './errors.ts';
import { hashOf } from './ids.ts';
import { Owner, perOwner } from './owner.ts';

/** A folder that chats work in, and the owner of what they share there. */
export class Project extends Owner {
  /** The folder that the user opened: this one, unless this is a worktree of it. */
  readonly origin: Project;
  /** Where Cass keeps its own state about this folder. It may not exist yet. */
  readonly stateFolder: string;

  constructor(
    readonly engine: Engine,
    readonly root: string,
    origin?: Project,
  ) {
    super();
    this.origin = origin ?? this;
    const name = basename(root)
      .replaceAll(/[^\w-]/g, '')
      .slice(0, 40);
    this.stateFolder = join(engine.home, 'projects', `${name}-${hashOf(root).slice(0, 12)}`);
  }

  /** A write must not make a new, empty project where one was moved or unmounted. */
  assertPresent(): void {
    if (existsSync(this.root)) return;
    throw new UserError(`The folder ${this.root} no longer exists. Put it back, or open another.`);
  }
}

const openProjects = perOwner((_engine: Engine) => new Map<string, Project>());

/** The folder that Cass was started on. */
export const startOf = perOwner((_engine: Engine): { root?: string } => ({}));

/** Every spelling of a folder's path gives the same project. */
export function projectAt(engine: Engine, path: string, origin?: Project): Project {
  const projects = openProjects(engine);
  const root = projects.has(path) ? path : realFolder(path);
  const known = projects.get(root);
  if (known) return known;

  const project = new Project(engine, root, origin);
  projects.set(root, project);
  startOf(engine).root ??= root;
  const disown = engine.onClose(() => project.close());
  project.onClose(() => {
    disown();
    projects.delete(root);
  });
  return project;
}

function realFolder(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`The folder ${path} does not exist. Check the path, or choose another.`);
  if (!stats.isDirectory()) throw new UserError(`${path} is a file. Open the folder that holds it.`);
  return realpathSync.native(path);
}
