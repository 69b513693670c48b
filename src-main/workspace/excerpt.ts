import { open, type FileHandle } from 'node:fs/promises';
import { encodingOf, lineEnd } from './encoding.ts';
import { explainFailure } from './files.ts';

const CHUNK = 1024 * 1024;
const MAX_BYTES_PER_CHARACTER = 4;

/**
 * Skips `skip` lines of a file of any size, and gives the text that follows: more than `length` characters,
 * unless the file ends first. Null for a binary file.
 */
export async function readExcerpt(
  path: string,
  skip: number,
  length: number,
  signal: AbortSignal,
): Promise<string | null> {
  const file = await open(path).catch((error: unknown) => {
    throw explainFailure(error, 'read', path);
  });
  return excerptOf(file, skip, length, signal).finally(() => file.close());
}

async function excerptOf(
  file: FileHandle,
  skip: number,
  length: number,
  signal: AbortSignal,
): Promise<string | null> {
  const read = async (position: number, size: number): Promise<Buffer> => {
    signal.throwIfAborted();
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, position);
    return buffer.subarray(0, bytesRead);
  };

  const head = await read(0, CHUNK);
  const encoding = await encodingOf(head.subarray(0, head.lastIndexOf(0x0a) + 1 || head.length));
  if (!encoding) return null;

  let position = encoding.bom.length;
  for (let left = skip; left > 0;) {
    const chunk = await read(position, CHUNK);
    if (chunk.length === 0) return '';
    let at = 0;
    while (left > 0 && (at = lineEnd(chunk, at, encoding)) >= 0) left--;
    position += at < 0 ? chunk.length : at;
  }
  return encoding.decode(await read(position, (length + 1) * MAX_BYTES_PER_CHARACTER));
}
