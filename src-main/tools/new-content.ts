import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { HIDDEN, redactKeys } from '../settings/keys.ts';
import { decodeText, rewriteText } from '../workspace/text.ts';

/** The bytes for a model's text. The model sees a mark in place of a provider key, and must not write it back. */
export async function newContent(
  engine: Engine,
  path: string,
  original: Buffer | null,
  text: string,
): Promise<Buffer> {
  const old = original && text.includes(HIDDEN) ? await decodeText(original) : null;
  if (old && redactKeys(engine, old) !== old && text.split(HIDDEN).length > old.split(HIDDEN).length)
    throw new UserError(
      `${path} holds a key that is shown to you as ${HIDDEN}, and this would overwrite it. Use edit_file on the lines around it.`,
    );
  return rewriteText(original, text);
}
