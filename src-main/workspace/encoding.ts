import { isUtf8 } from 'node:buffer';
import { pauseIfLong } from './lines.ts';

/** How one file stores its text. `decode` and `encode` leave the byte order mark to the caller. */
export interface Encoding {
  name: string;
  bom: Buffer;
  /** The bytes of a line feed. */
  newline: Buffer;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const SNIFF_BYTES = 8192;
const SAMPLE_BYTES = 16 * 1024;

const UTF8: Encoding = {
  name: 'UTF-8',
  bom: Buffer.alloc(0),
  newline: Buffer.of(0x0a),
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};

const MARKED: Encoding[] = [
  { ...UTF8, bom: Buffer.of(0xef, 0xbb, 0xbf) },
  {
    name: 'UTF-16LE',
    bom: Buffer.of(0xff, 0xfe),
    newline: Buffer.of(0x0a, 0),
    decode: (bytes) => bytes.toString('utf16le'),
    encode: (text) => Buffer.from(text, 'utf16le'),
  },
  {
    name: 'UTF-16BE',
    bom: Buffer.of(0xfe, 0xff),
    newline: Buffer.of(0, 0x0a),
    decode: (bytes) =>
      Buffer.from(bytes.subarray(0, bytes.length & ~1))
        .swap16()
        .toString('utf16le'),
    encode: (text) => Buffer.from(text, 'utf16le').swap16(),
  },
];

/** Null for a binary file. */
export async function encodingOf(bytes: Buffer): Promise<Encoding | null> {
  await pauseIfLong(bytes);
  const marked = MARKED.find(({ bom }) => bom.equals(bytes.subarray(0, bom.length)));
  if ((marked ?? UTF8).decode(bytes.subarray(0, SNIFF_BYTES)).includes('\0')) return null;
  return marked ?? (isUtf8(bytes) ? UTF8 : legacyEncoding(bytes));
}

/** The likeliest code page that writes the same bytes back, so that a wrong guess cannot damage a line. */
async function legacyEncoding(bytes: Buffer): Promise<Encoding> {
  const [{ default: chardet }, { default: iconv }] = await Promise.all([
    import('chardet'),
    import('iconv-lite'),
  ]);
  const sample = sampleOf(bytes);
  const name = chardet
    .analyse(sample)
    .map((match): string => match.name)
    .filter((guess) => !/^(?:UTF-(?:16|32)|ASCII)/.test(guess) && iconv.encodingExists(guess))
    .find((guess) => guess === 'UTF-8' || sample.equals(iconv.encode(iconv.decode(sample, guess), guess)));
  if (name === 'UTF-8') return UTF8;
  const page = name ?? 'ISO-8859-1';
  return {
    ...UTF8,
    name: page,
    decode: (part) => iconv.decode(part, page),
    encode: (text) => Buffer.from(iconv.encode(text, page)),
  };
}

/** Whole lines, from near the first that says anything about the encoding. */
function sampleOf(bytes: Buffer): Buffer {
  if (bytes.length <= SAMPLE_BYTES) return bytes;
  const start = bytes.lastIndexOf(0x0a, bytes.toString('latin1').search(/[\x80-\xff]/)) + 1;
  const part = bytes.subarray(start, start + SAMPLE_BYTES);
  return part.subarray(0, part.lastIndexOf(0x0a) + 1 || part.length);
}

/** Where the line that holds `from` ends, after its line feed. -1 when no line feed follows. */
export function lineEnd(bytes: Buffer, from: number, { newline }: Encoding): number {
  let at = bytes.indexOf(newline.length === 1 ? 0x0a : newline, from);
  // In UTF-16, the halves of two characters can look like a line feed.
  while (at >= 0 && at % newline.length !== 0) at = bytes.indexOf(newline, at + 1);
  return at < 0 ? -1 : at + newline.length;
}
