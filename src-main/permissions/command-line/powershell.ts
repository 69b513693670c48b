import type { Script } from './script.ts';
import type { Word } from './words.ts';

/** Quotes protect little else here: cmdlets expand wildcards in them, and a .cmd file reads its arguments again. */
const QUOTABLE = String.raw`[\w ./:=+\\,#-]*`;
const BARE = String.raw`[\w./:=+\\-]+`;
const WORD = `${BARE}|'${QUOTABLE}'|"${QUOTABLE}"`;
const COMMAND = new RegExp(String.raw`^ *([a-z.\\][\w./:\\-]*(?: +(?:${WORD}))*)(?: +2>&1)? *$`, 'i');
const NETWORK_PATH = /[\\/]{2}/;

/** Reads plain commands joined by `;`, `|`, `&&` and `||`. Anything more is not understood. */
export function parsePowerShell(line: string): Script {
  const parts = line.split(/&&|\|\|?|;/).map((part) => COMMAND.exec(part)?.[1]);
  const understood = !parts.includes(undefined) && !NETWORK_PATH.test(line);
  const commands = understood ? parts.map((part) => wordsOf(part ?? '')) : [];
  return { commands, redirects: [], understood, simple: true };
}

function wordsOf(command: string): Word[] {
  const words = command.match(new RegExp(WORD, 'g')) ?? [];
  return words.map((word) => ({ text: word.replaceAll(/['"]/g, ''), kind: 'literal' }));
}
