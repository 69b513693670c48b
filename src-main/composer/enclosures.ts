import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Enclosures } from '#shared/contract/composer.ts';
import { mentionsIn } from '#shared/mentions.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { holdsToken, isSecret } from '../permissions/secrets.ts';
import { redactKeys } from '../settings/keys.ts';
import { isImage, storeImage } from '../vision/images.ts';
import { readWhole, statPath } from '../workspace/files.ts';
import { displayPath, isInside, resolvePath } from '../workspace/paths.ts';
import { listFiles } from '../workspace/ripgrep.ts';
import { decodeText } from '../workspace/text.ts';

const ATTACHMENT_CHARACTERS = 100_000;
const LISTED_FILES = 300;
const MOST_MENTIONS = 30;
/** Pasted code or logs can hold any number of `@` words that name no file. */
const MOST_CANDIDATES = 500;

/** An image or a text attachment, whichever the bytes are. */
export async function encloseFile(engine: Engine, name: string, bytes: Buffer): Promise<Enclosures> {
  refuseSecret(name, name);
  if (isImage(bytes)) return { images: [await storeImage(engine, bytes, name)], attachments: [] };
  const decoded = await decodeText(bytes);
  if (decoded === null) {
    throw new UserError(`${name} was not attached: it is neither text nor a PNG, JPEG, WebP or GIF image.`);
  }
  const text = redactKeys(engine, decoded);
  if (text.length <= ATTACHMENT_CHARACTERS) return { images: [], attachments: [{ name, text }] };
  const start = `${text.slice(0, ATTACHMENT_CHARACTERS)}\n[Cut here. The file has ${text.length} characters.]`;
  return { images: [], attachments: [{ name: `${name} (start only)`, text: start }] };
}

/** Reads the project's files and folders that a message names with `@`. Other `@` words are only text. */
export async function encloseMentions(
  project: Project,
  text: string,
): Promise<Enclosures & { leftOut: string[] }> {
  const enclosed: Enclosures & { leftOut: string[] } = { images: [], attachments: [], leftOut: [] };
  const seen = new Set<string>();
  for (const mention of mentionsIn(text).slice(0, MOST_CANDIDATES)) {
    try {
      const name = existingName(project, mention);
      if (name === undefined) continue;
      const path = resolvePath(project.root, name);
      if (seen.has(path)) continue;
      if (seen.add(path).size > MOST_MENTIONS) {
        enclosed.leftOut.push(
          `Only the first ${MOST_MENTIONS} mentions were attached. Cass can read the rest.`,
        );
        break;
      }
      const { images, attachments } = await enclosePath(project, name, path);
      enclosed.images.push(...images);
      enclosed.attachments.push(...attachments);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      enclosed.leftOut.push(error.message);
    }
  }
  return enclosed;
}

/** The mention as written or, failing that, without the line number or punctuation that follows it. */
function existingName(project: Project, mention: string): string | undefined {
  const trimmed = mention.replace(/(?::\d+(?:-\d+)?|'s)?[.,;:!?)]*$/, '');
  return [mention, trimmed].find((name) => /[^./\\]/.test(name) && existsSync(resolve(project.root, name)));
}

async function enclosePath({ engine, root }: Project, name: string, path: string): Promise<Enclosures> {
  if (!isInside(root, path)) {
    throw new UserError(
      `${name} was not attached: it lies outside the project. Drop it on the window to share it.`,
    );
  }
  refuseSecret(name, path);
  refuseSecret(name, resolve(root, name));
  const shown = displayPath(root, path);
  if (!statPath(path)?.isDirectory())
    return encloseFile(engine, shown, (await readWhole(path)) ?? Buffer.alloc(0));

  const files = (await listFiles(path)).sort();
  const lines = files.slice(0, LISTED_FILES);
  if (files.length > lines.length) lines.push(`[${files.length - lines.length} more files]`);
  return { images: [], attachments: [{ name: `${shown}/`, text: lines.join('\n') }] };
}

function refuseSecret(name: string, path: string): void {
  if (!isSecret(path) && !holdsToken(path)) return;
  throw new UserError(
    `${name} was not attached: it may hold secrets. Paste the lines that you want to share.`,
  );
}
