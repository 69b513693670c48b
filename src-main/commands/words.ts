/** A subcommand, in lower case, and the text after it. */
export function splitFirstWord(args: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^\s*(\S*)\s*([^]*)$/.exec(args) ?? [];
  return [word.toLowerCase(), rest];
}
