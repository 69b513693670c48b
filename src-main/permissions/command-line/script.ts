import { readWord, type Word } from './words.ts';

/** Longer lines are not parsed, so that judging one never stalls the engine. */
const MAX_PARSED_LENGTH = 20_000;
/** A short line of words and spaces alone, which bash and PowerShell read alike. */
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
  const parsable = line.length <= MAX_PARSED_LENGTH;
  const plain = PLAIN_LINE.test(line);
  if (plain || !parsable || process.platform === 'win32') {
    const commands = plain ? [line.split(' ').filter(Boolean).map(readWord)] : [];
    return { commands, redirects: [], understood: plain, simple: true };
  }
  const { parseWithGrammar } = await import('./grammar.ts');
  return parseWithGrammar(line);
}
