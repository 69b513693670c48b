import { existsSync, readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { isSecret } from '../permissions/secrets.ts';
import { readWhole } from '../workspace/files.ts';
import { resolvePath } from '../workspace/paths.ts';
import { decodeText } from '../workspace/text.ts';

export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}

/** The first of `wanted` that the folder holds, in any letter case. */
export function findFile(folder: string, wanted: string[]): string | undefined {
  const names = namesIn(folder);
  for (const name of wanted) {
    const found = names.includes(name)
      ? name
      : names.find((other) => other.toLowerCase() === name.toLowerCase());
    if (found) return join(folder, found);
  }
  return undefined;
}

/** Reads Markdown that goes to the model unasked, so a link must not make it some other kind of file. */
export async function readProse(path: string): Promise<string> {
  const real = resolvePath('.', path);
  if (isSecret(real) || extname(real).toLowerCase() !== '.md')
    throw new Error(`it links to ${real}, which is not Markdown`);
  const bytes = await readWhole(real);
  const text = bytes ? await decodeText(bytes) : '';
  if (text === null) throw new Error('it is not text');
  return text.replaceAll(/\r\n?/g, '\n').trim();
}

export interface Document {
  fields: Record<string, unknown>;
  body: string;
}

/** Markdown under optional YAML front matter, whose keys are taken in any letter case. */
export async function readDocument(path: string): Promise<Document> {
  const text = await readProse(path);
  const [, matter, body = ''] = /^---[ \t]*\n([^]*?)^---[ \t]*$([^]*)/my.exec(text) ?? [];
  if (matter === undefined && /^---\s+[\w-]+:/.test(text))
    throw new Error('its front matter has no closing ---');
  if (matter === undefined) return { fields: {}, body: text };
  const { parse } = await import('yaml');
  // People write `description: Use when: …`, which is a sentence to them and an error to YAML.
  const quoted = matter
    .replaceAll('\u00A0', ' ')
    .replace(
      /^((?:description|argument-hint):[ \t]+)(\[.*|[^"'|>\s].*(?:: | #).*)$/gim,
      (_line, key: string, value: string) => key + JSON.stringify(value.trim()),
    );
  const parsed = (parse(quoted, { logLevel: 'error' }) ?? {}) as object;
  if (typeof parsed !== 'object') throw new Error('its front matter needs lines of the form "key: value"');
  const fields = Object.entries(parsed);
  return {
    fields: Object.fromEntries(fields.map(([key, value]) => [key.toLowerCase(), value])),
    body: body.trim(),
  };
}

export async function writeDocument({ fields, body }: Document): Promise<Buffer> {
  const { stringify } = await import('yaml');
  return Buffer.from(`---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body.trim()}\n`);
}
