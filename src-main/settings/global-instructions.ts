import { join } from 'node:path';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { readWhole, writeAtomically } from '../workspace/files.ts';
import { decodeText, rewriteText } from '../workspace/text.ts';

export async function readGlobalInstructions(engine: Engine): Promise<string> {
  return (await read(engine)).text;
}

/** `base` is the text that the user started from, so that an edit made elsewhere meanwhile is not lost. */
export async function saveGlobalInstructions(engine: Engine, text: string, base: string): Promise<void> {
  const { path, bytes, text: current } = await read(engine);
  if (current !== base)
    throw new UserError(
      `${path} has changed since you began. Copy your text, then discard it to see the new one.`,
    );
  await writeAtomically(path, await rewriteText(bytes, text));
  engine.invalidate('settings.instructions');
}

async function read(engine: Engine): Promise<{ path: string; bytes: Buffer | null; text: string }> {
  const path = join(engine.home, 'global.md');
  const bytes = await readWhole(path);
  const text = bytes ? await decodeText(bytes) : '';
  if (text === null) throw new UserError(`${path} is not a text file. Fix it, or move it away.`);
  return { path, bytes, text: text.replaceAll('\r\n', '\n') };
}
