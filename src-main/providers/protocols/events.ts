import { declined, Refusal, WEB_PAGE } from '../failures.ts';
import { isObject, parseJson } from '../json.ts';
import type { Bytes } from '../transport.ts';

/** An SDK's decoder of server-sent events. Of a response, it only iterates the body. */
type Decoder = (
  response: Response,
  controller: AbortController,
) => AsyncIterable<{ event: string | null; data: string }>;

/**
 * Gives `take` each event, or the one object that came in place of a stream. Servers label both wrongly,
 * so the content type is not asked. Resolves with whether the body itself showed that it was whole.
 */
export async function readEvents<Event>(
  bytes: Bytes,
  decode: Decoder,
  take: (event: Event) => void,
): Promise<boolean> {
  const takeUnlessError = (body: unknown): void => {
    if (!isObject(body)) throw new Refusal('a damaged event');
    if (body.error) throw new Refusal(body);
    take(body as Event);
  };

  let copy: Uint8Array[] | undefined = [];
  async function* copied(): Bytes {
    for await (const chunk of bytes) {
      copy?.push(chunk);
      yield chunk;
    }
  }
  const response = { body: copied() } as unknown as Response;
  for await (const { event, data } of decode(response, new AbortController())) {
    copy = undefined;
    if (event === 'error') throw new Refusal(parseJson(data) ?? data);
    if (data.trim() === '[DONE]') return true;
    // Anything else only keeps the connection alive.
    if (/^\s*\{/.test(data)) takeUnlessError(parseJson(data));
  }

  const text = copy && Buffer.concat(copy).toString().trim();
  if (text?.startsWith('<')) throw declined(WEB_PAGE);
  if (!text?.startsWith('{')) return false;
  takeUnlessError(parseJson(text));
  return true;
}
