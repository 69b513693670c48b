import type { Image } from '#shared/records/index.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import { formatSize, MAX_WHOLE_FILE } from '../workspace/files.ts';
import { Fitter } from './fitter.ts';

const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

const fitterOf = perOwner((engine: Engine) => new Fitter(engine));

/** Goes by the content, since names are often wrong. */
function mimeOf(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

export function isImage(bytes: Uint8Array): boolean {
  return mimeOf(bytes) !== undefined;
}

/** Stores an image in a size and format that every provider takes. */
export async function storeImage(engine: Engine, bytes: Uint8Array, name: string): Promise<Image> {
  const mime = mimeOf(bytes);
  if (!mime) throw new UserError(`${name} is not a PNG, JPEG, WebP or GIF image. Save it as one of those.`);
  if (bytes.length > MAX_WHOLE_FILE)
    throw new UserError(
      `${name} is over the ${formatSize(MAX_WHOLE_FILE)} limit for an image. Make it smaller.`,
    );

  const result = await fitterOf(engine).fit({ bytes, mime });
  if ('problem' in result) throw new UserError(`${name} ${result.problem}`);
  return { blob: await engine.blobs.put(result.bytes), mime: result.mime, name };
}
