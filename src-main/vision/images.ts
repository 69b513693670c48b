import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Image } from '#shared/records/index.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import { formatSize, MAX_WHOLE_FILE } from '../workspace/files.ts';
import type { FitRequest, FitResult } from './fit.worker.ts';
import workerPath from './fit.worker.ts?worker-path';

const TIME_LIMIT_MS = 60_000;
const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

/** A decoder takes much memory, so images wait their turn. */
const queueOf = perOwner((_engine: Engine) => ({ last: Promise.resolve() as Promise<unknown> }));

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

  const queue = queueOf(engine);
  const fitting = queue.last.then(() => fit(engine, { bytes, mime }));
  queue.last = fitting.catch(() => {});
  const result = await fitting;
  if ('problem' in result) throw new UserError(`${name} ${result.problem}`);
  return { blob: await engine.blobs.put(result.bytes), mime: result.mime, name };
}

async function fit(engine: Engine, workerData: FitRequest): Promise<FitResult> {
  const worker = new Worker(workerPath, { workerData });
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TIME_LIMIT_MS);
  const disown = engine.onClose(() => stop.abort());
  try {
    const [result] = (await once(worker, 'message', { signal: stop.signal })) as [FitResult];
    return result;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    return { problem: 'took too long to scale. Make it smaller.' };
  } finally {
    clearTimeout(timer);
    disown();
    await worker.terminate();
  }
}
