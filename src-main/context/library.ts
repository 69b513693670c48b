import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { oneLine } from '#shared/words.ts';
import { messageOf, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { homeFolder, SKILL_HOMES } from '../permissions/places.ts';
import { displayPath } from '../workspace/paths.ts';
import { findFile, namesIn, readDocument, type Document } from './prose-files.ts';

const MAX_DESCRIPTION = 300;

const SHELVES = {
  skills: { noun: 'skill', file: 'SKILL.md', folders: SKILL_HOMES },
  agents: { noun: 'agent profile', file: 'AGENT.md', folders: ['.yaac'] },
};
export type Shelf = keyof typeof SHELVES;

/** A skill or an agent profile. */
export interface LibraryItem extends Document {
  name: string;
  description: string;
  path: string;
}

export interface Library {
  items: LibraryItem[];
  warnings: string[];
}

/** `NAME/SKILL.md` or `NAME.md`, from the project and then from the user. */
export function libraryFiles(
  { root, origin, engine }: Project,
  shelf: Shelf,
): { name: string; path: string }[] {
  const { file, folders } = SHELVES[shelf];
  // A worktree lacks `.cass/`, which git ignores.
  const inProject = [...new Set([root, origin.root])].flatMap((base) =>
    ['.cass', ...folders].map((name) => join(base, name)),
  );
  const places = [...inProject, engine.home, ...folders.map((name) => join(homeFolder(engine), name))];
  return places.flatMap((place) =>
    namesIn(join(place, shelf)).flatMap((entry) => {
      const isFile = /\.md$/i.test(entry) && !/^readme\./i.test(entry);
      const path = isFile ? join(place, shelf, entry) : findFile(join(place, shelf, entry), [file]);
      return path ? { name: basename(entry).replace(/\.md$/i, ''), path } : [];
    }),
  );
}

/** Of two with one name, the first found wins. */
export async function loadLibrary(project: Project, shelf: Shelf): Promise<Library> {
  const items = new Map<string, LibraryItem>();
  const warnings: string[] = [];
  for (const { name: fileName, path } of libraryFiles(project, shelf)) {
    try {
      const document = await readDocument(path);
      const name = oneLine(textField(document, 'name') ?? fileName, 64);
      const description = oneLine(textField(document, 'description') ?? document.body, MAX_DESCRIPTION);
      if (!items.has(name.toLowerCase()))
        items.set(name.toLowerCase(), { ...document, name, description, path });
    } catch (error) {
      warnings.push(`${displayPath(project.root, path)} was left out: ${oneLine(messageOf(error), 200)}`);
    }
  }
  return { items: [...items.values()], warnings };
}

export async function findInLibrary(project: Project, shelf: Shelf, name: string): Promise<LibraryItem> {
  const { items } = await loadLibrary(project, shelf);
  const item = items.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (item) return item;
  const others =
    items.length > 0 ? `Choose from: ${items.map((other) => other.name).join(', ')}.` : 'There are none yet.';
  throw new UserError(`There is no ${SHELVES[shelf].noun} "${name}". ${others}`);
}

export function textField({ fields }: Document, key: string): string | undefined {
  const value = fields[key];
  return typeof value === 'string' || typeof value === 'number'
    ? String(value).trim() || undefined
    : undefined;
}

/** What the tools that create a skill or a profile have in common. */
export const newItemFields = {
  name: z.string().regex(/^[a-z\d][a-z\d-]{0,63}$/, 'Use lower-case letters, digits and hyphens.'),
  description: z.string().describe('One line on when to use it'),
  scope: z.enum(['project', 'user']).optional(),
};

export function newItemPath(
  project: Project,
  shelf: Shelf,
  { name, scope }: { name: string; scope?: string },
): string {
  return join(
    scope === 'user' ? project.engine.home : join(project.origin.root, '.cass'),
    shelf,
    name,
    SHELVES[shelf].file,
  );
}

/** What the model reads when a skill is activated. */
export function skillText({ body, path }: LibraryItem): string {
  return `${body}\n\n[This skill's other files are in ${dirname(path)}]`;
}
