/** One word of a command. Only a `literal` is known before the shell runs. */
export interface Word {
  text: string;
  kind: 'literal' | 'glob' | 'dynamic';
}

const PIECE = /'[^']*'|"(?:[^"\\$`]|\\[^\n]|\$(?=["\s]))*"|\\[^\n]|[^\s'"\\$`;&|<>()]/y;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;

/** Reads a word as the shell would, from its source text. */
export function readWord(source: string): Word {
  const pieces: string[] = [];
  const scanner = new RegExp(PIECE);
  for (let at = 0; at < source.length; at = scanner.lastIndex) {
    const piece = scanner.exec(source)?.[0];
    if (piece === undefined) return { text: withoutQuoting(source), kind: 'dynamic' };
    pieces.push(piece);
  }
  const text = pieces.map(unquote).join('');
  const bare = pieces.map((piece) => (piece.length === 1 ? piece : '_')).join('');
  const hasBraceList =
    bare.includes('{') && /,|\.\./.test(bare.slice(bare.indexOf('{'), bare.lastIndexOf('}') + 1));
  if (hasBraceList || /\[|^~[^/]|[=:]~/.test(bare)) return { text, kind: 'dynamic' };
  if (!/[*?]/.test(bare)) return { text, kind: 'literal' };
  return { text, kind: bare === text ? 'glob' : 'dynamic' };
}

/** Splits a rule into words. Undefined when it is more than one simple command. */
export function splitWords(line: string): string[] | undefined {
  const word = new RegExp(`(?:${PIECE.source})+`, 'g');
  if (line.includes('\n') || line.replaceAll(word, '').trim() !== '') return undefined;
  return (line.match(word) ?? []).map((source) => readWord(source).text);
}

/** The inverse of `splitWords`. */
export function joinWords(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`))
    .join(' ');
}

export function withoutQuoting(source: string): string {
  return source.replaceAll(/\\\n|\$(?=['"])|['"\\]/g, '');
}

export function isAssignment(word: string): boolean {
  return ASSIGNMENT.test(word);
}

/** `/usr/bin/Git.exe` is `git`, on any system: a rule against a program holds however it is spelled. */
export function programName(word = ''): string {
  return word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

function unquote(piece: string): string {
  if (piece.length === 1) return piece;
  if (piece.startsWith('\\')) return piece.slice(1);
  const inner = piece.slice(1, -1);
  return piece.startsWith('"') ? inner.replaceAll(/\\([$`"\\])/g, '$1') : inner;
}
