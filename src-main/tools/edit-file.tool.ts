import * as z from 'zod';
import { defineTool } from '../chats/tool.ts';
import { UserError } from '../core/errors.ts';
import { editableText, replaceText } from '../workspace/editing/replace.ts';
import { missingPathError } from '../workspace/missing.ts';
import { resolvePath } from '../workspace/paths.ts';
import { newContent } from './new-content.ts';

export default defineTool({
  name: 'edit_file',
  description:
    'Replace old_string with new_string. Copy old_string exactly from the file, without line numbers, and just long enough to be unique, or set replace_all. Send related edits in one reply.',
  input: z.object({
    path: z.string(),
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  listing: 'always',
  effect: 'edit',
  paths: ({ path }) => [path],

  async propose(
    { path, old_string: quote, new_string: wanted, replace_all: everywhere = false },
    draft,
    { engine, project },
  ) {
    const original = await draft.read(path);
    if (!original && quote !== '')
      throw await missingPathError(project.root, resolvePath(project.root, path));
    const current = original ? await editableText(path, original) : '';
    if (quote === '' && current !== '')
      throw new UserError(
        `old_string is empty, but ${path} is not. Quote the lines beside the place for the new text.`,
      );

    const { text, remark } =
      quote === '' ? { text: wanted } : await replaceText(path, current, { quote, wanted, everywhere });
    await draft.write(path, await newContent(engine, path, original, text));
    return remark;
  },
});
