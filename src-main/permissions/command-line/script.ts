import { parsePowerShell } from './powershell.ts';
import { readWord, type Word } from './words.ts';

/** Longer lines are not parsed, so that judging one never stalls the engine. */
const MAX_PARSED_LENGTH = 20_000;
/** A short line of words and spaces alone, which needs no grammar. */
const PLAIN_LINE = /^[\w./:=+ -]{1,1000}$/;

export interface Script {
  /** Every simple command, however deeply nested, with its variable prefixes. */
  commands: Word[][];
  redirects: { target: Word; writes: boolean }[];
  /** False when the shell may run something that `commands` lacks. */
  understood: boolean;
  /** False with loops, functions, assignments, here-documents and their like. */
  simple: boolean;
}

export async function parseScript(line: string): Promise<Script> {
  if (line.length > MAX_PARSED_LENGTH)
    return { commands: [], redirects: [], understood: false, simple: true };
  if (process.platform === 'win32') return parsePowerShell(line);
  if (PLAIN_LINE.test(line)) {
    const words = line.split(' ').filter(Boolean).map(readWord);
    return { commands: [words], redirects: [], understood: true, simple: true };
  }
  const { parseWithGrammar } = await import('./grammar.ts');
  return parseWithGrammar(line);
}
