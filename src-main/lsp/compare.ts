import type { Problem } from '#shared/contract/diagnostics.ts';
import { readWhole } from '../workspace/files.ts';
import { decodeText } from '../workspace/text.ts';
import type { LanguageServer, Session } from './server.ts';

export const MAX_CHECKED_BYTES = 2 * 1024 * 1024;

/** `path` is real. Null is no file. */
export interface ChangedFile {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
}

interface Versions {
  path: string;
  before: string | null;
  after: string | null;
}

/** Null for what a server should not be given: a binary file, or one too large to have been written by hand. */
export async function checkableText(bytes: Buffer | null): Promise<string | null> {
  return bytes && bytes.length <= MAX_CHECKED_BYTES ? decodeText(bytes) : null;
}

/**
 * The problems that a change adds, by path, for each file that could be checked. `withRecent` adds the files
 * that were worked on lately, since a change often breaks its callers.
 */
export async function problemsAdded(
  server: LanguageServer,
  files: ChangedFile[],
  { signal, withRecent = false }: { signal: AbortSignal; withRecent?: boolean },
): Promise<Map<string, Problem[]>> {
  const { savedOnly } = server.spec;
  const versions: Versions[] = [];
  for (const { path, before, after } of files) {
    // To those who import it, a deleted file is like an empty one.
    const text = after ? await checkableText(after) : savedOnly ? null : '';
    if (text !== null) versions.push({ path, before: await checkableText(before), after: text });
  }
  for (const path of withRecent && (savedOnly || server.diagnostics.canAsk) ? server.recent : []) {
    if (files.some((file) => file.path === path)) continue;
    const text = await checkableText(await readWhole(path).catch(() => null));
    if (text !== null) versions.push({ path, before: text, after: text });
  }

  return server.session(signal, async (session) => {
    const known = savedOnly
      ? versions.map(({ path }) => server.diagnostics.lastPublished(path))
      : await problemsIn(session, versions, 'before');
    const now = await problemsIn(session, versions, 'after');
    return new Map(
      versions.map((file, index) => [
        file.path,
        file.after ? subtract(now[index] ?? [], known[index] ?? [], file) : [],
      ]),
    );
  });
}

async function problemsIn(
  session: Session,
  files: Versions[],
  side: 'before' | 'after',
): Promise<Problem[][]> {
  for (const file of files) if (file[side] !== null) session.show(file.path, file[side]);
  const problems: Problem[][] = [];
  for (const file of files) problems.push(file[side] ? await session.problems(file.path) : []);
  return problems;
}

/** An old problem moves with its line, so problems pair up by message and line text, and then by message alone. */
function subtract(now: Problem[], known: Problem[], { before, after }: Versions): Problem[] {
  const [oldLines, newLines] = [before?.split('\n'), after?.split('\n')];
  let [fresh, spare] = [now, known];
  for (const byLine of [true, false]) {
    const keyOf = ({ message, line }: Problem, lines?: string[]): string =>
      byLine ? `${lines?.[line - 1]?.trim()}\n${message}` : message;
    const unpaired = new Map<string, Problem[]>();
    for (const problem of spare) {
      const key = keyOf(problem, oldLines);
      if (!unpaired.get(key)?.push(problem)) unpaired.set(key, [problem]);
    }
    fresh = fresh.filter((problem) => !unpaired.get(keyOf(problem, newLines))?.pop());
    spare = [...unpaired.values()].flat();
  }
  return fresh;
}

export function formatProblem(path: string, { line, column, severity, message }: Problem): string {
  return `${path}:${line}:${column}: ${severity}: ${message.slice(0, 500)}`;
}
