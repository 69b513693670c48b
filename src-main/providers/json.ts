import { pacer } from '../core/pace.ts';

const PART_CHARACTERS = 2 ** 20;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined when `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A request's JSON. With many images it is tens of megabytes, so it is written a message at a time. */
export async function requestJson(body: object): Promise<string | Buffer<ArrayBuffer>> {
  const [name = '', messages] = Object.entries(body).at(-1) ?? [];
  if (!Array.isArray(messages)) return wellFormedJson(body);

  const pause = pacer();
  const parts: Buffer[] = [];
  let text = wellFormedJson({ ...body, [name]: [] }).slice(0, -']}'.length);
  for (const [index, message] of messages.entries()) {
    text += (index > 0 ? ',' : '') + wellFormedJson(message);
    if (text.length < PART_CHARACTERS) continue;
    parts.push(Buffer.from(text));
    text = '';
    await pause();
  }
  return parts.length === 0 ? `${text}]}` : Buffer.concat([...parts, Buffer.from(`${text}]}`)]);
}

/** Text that was cut inside an emoji leaves half a character, which makes servers refuse the whole body. */
function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return json.replaceAll(/\\\\|\\ud[89a-f]../g, (escape) => (escape === '\\\\' ? escape : '\uFFFD'));
}
