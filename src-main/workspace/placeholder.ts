import { count } from '#shared/words.ts';
import { countLines } from './lines.ts';

/** No model writes a longer file whole, and an edit removes only the text that it quotes. */
const MAX_CHECKED_BYTES = 1024 * 1024;
const COMMENT = /^[ \t]*(?:\/\/|#|\/\*|\*|<!--|--|;|%|\{\/\*|\(\*|\[|\(|\.\.\.|…).{0,160}$/gm;
const ELLIPSIS = /\.\.\.|…/;
const KEPT = /\b(?:existing|remaining|rest|previous|original|unchanged|same|other|more|omitted|snip)\b/i;
const OMISSION = new RegExp(
  [
    String.raw`\b(?:rest|remainder) of (?:the |your |this )?(?:\w+ )?(?:code|file|class|function|implementation|module|component|methods?|content)\b`,
    String.raw`\b(?:remains?|stays?|are|is|left) (?:the same|unchanged|as before)\W*$`,
    String.raw`\b(?:existing|previous|original|unchanged|remaining) (?:code|implementation|methods|functions|content|imports)(?: (?:goes )?here| unchanged)?\W*$`,
    String.raw`\b(?:omitted|truncated|removed) for brevity\b`,
  ].join('|'),
  'i',
);
/** Spreads such as `...rest,` and `[...existing]` are code. */
const SPREAD = /^[[(]?\.\.\.[\w$.]+(?:$|[,:;()[\]])/;

/** Warns when a file shrinks and gains a comment that stands in for code, such as `// ... existing code`. */
export function placeholderWarning(before: Buffer | null, after: Buffer | null): string | undefined {
  if (!before || !after || after.length >= Math.min(before.length, MAX_CHECKED_BYTES)) return undefined;
  // These comments are ASCII. Without its zero bytes, UTF-16 reads like the other encodings.
  const textOf = (bytes: Buffer): string => bytes.toString().replaceAll('\0', '');
  const newText = textOf(after);
  const found = placeholders(newText);
  if (found.length === 0) return undefined;
  const oldText = textOf(before);
  const known = new Set(placeholders(oldText));
  const fresh = found.find((line) => !known.has(line));
  if (fresh === undefined) return undefined;
  const lost = countLines(oldText) - countLines(newText);
  const loss = lost > 0 ? `removes ${count(lost, 'line')}` : 'shortens the file';
  return `This change ${loss} and adds “${fresh}”, which looks like a placeholder for real code.`;
}

function placeholders(text: string): string[] {
  return (text.match(COMMENT) ?? [])
    .map((line) => line.trim())
    .filter((line) => OMISSION.test(line) || isElision(line));
}

function isElision(line: string): boolean {
  if (!ELLIPSIS.test(line) || SPREAD.test(line)) return false;
  return (
    /^(?:\/\/|#|\{?\/\*|<!--|--)\s*(?:\.\.\.|…)\W*$/.test(line) || (KEPT.test(line) && !/=>|[=;]/.test(line))
  );
}
