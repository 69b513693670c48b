import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { defineTool, type Draft } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { applyHunks } from '../workspace/editing/apply-hunks.ts';
import { parsePatch, type FilePatch } from '../workspace/editing/parse-patch.ts';
import { editableText } from '../workspace/editing/replace.ts';
import { missingPathError } from '../workspace/missing.ts';
import { resolvePath } from '../workspace/paths.ts';
import { newContent } from './new-content.ts';

export default defineTool({
  name: 'apply_patch',
  description:
    'Apply a unified diff to one or more files, all or nothing: --- a/PATH, +++ b/PATH, then @@ hunks with 3 lines of context. /dev/null as a path creates or deletes.',
  input: z.object({ patch: z.string() }),
  listing: 'roomy',
  effect: 'edit',
  paths: ({ patch }) => [
    ...new Set(parsePatch(patch).flatMap(({ from, to }) => [from ?? [], to ?? []].flat())),
  ],

  async propose({ patch }, draft, { project }) {
    const remarks: string[] = [];
    for (const file of parsePatch(patch)) remarks.push(...(await applyFile(file, draft, project)));
    return remarks.join('\n') || undefined;
  },
});

async function applyFile(
  { from, to, hunks, setsMode }: FilePatch,
  draft: Draft,
  { engine, root }: Project,
): Promise<string[]> {
  const original = from === null ? null : await draft.read(from);
  if (from !== null && !original) throw await missingPathError(root, resolvePath(root, from));
  if (to !== null && to !== from && (await draft.read(to)))
    throw new UserError(`${to} exists already. Patch it as it is, or replace it with write_file.`);

  const name = to ?? from ?? '';
  const current = original && hunks.length > 0 ? await editableText(name, original) : '';
  const { text, remarks } = await applyHunks(name, current, hunks);
  if (to === null && text.trim() !== '')
    throw new UserError(
      `The patch deletes ${from}, but removes only some of its lines. Give all of them, or none.`,
    );

  let mode: number | undefined;
  if (from !== null && from !== to) {
    const stats = lstatSync(resolve(root, from), { throwIfNoEntry: false });
    // A draft holds contents by real path, so it would remove the link's target.
    if (stats?.isSymbolicLink())
      throw new UserError(`${from} is a symbolic link. Move or remove it with a command.`);
    mode = stats?.mode;
    await draft.write(from, null);
  }
  if (to !== null)
    await draft.write(
      to,
      original && hunks.length === 0 ? original : await newContent(engine, to, original, text),
      mode,
    );
  return setsMode ? [...remarks, `The mode of ${name} was not set. Use chmod.`] : remarks;
}
