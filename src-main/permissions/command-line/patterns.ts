import { isAssignment, joinWords, programName, splitWords, type Word } from './words.ts';
import { runsItsArguments, withoutHarmlessVariables } from './wrappers.ts';

/** Programs whose next word says what they do, so that their name alone would allow far too much. */
const TAKES_SUBCOMMAND =
  /^(git|gh|p?npm|p?npx|yarn|bunx?|deno|node|tsx|python[\d.]*|pip3?|uvx?|poetry|ruby|bundle|perl|php|cargo|go|make|just|mvn|gradlew?|dotnet|docker|podman|kubectl|helm|terraform|aws|gcloud|az|brew|apt|apt-get|systemctl)$/;
const NAMES_ANOTHER = ['run', 'exec', 'dlx', 'x', '-m', 'compose', 'pr', 'issue', 'pip'];
/** Programs that are only offered with the very arguments that the user saw. */
const OFFERED_WHOLE = /^(rm|mv|cp|dd|ln|tee|chmod|chown|kill|pkill|sed|awk|curl|wget|ssh|scp|rsync|nc)$/;

/** A pattern is a command's first words. `git *` and `git:*` mean the same as `git`. */
export function wordsOfPattern(pattern: string): string[] | undefined {
  const words = splitWords(pattern.trim().replace(/[ :]\*$/, ''));
  return words?.length ? words : undefined;
}

/** Allowing is strict: the very words, from the first. */
export function patternAllows(pattern: string[], command: string[]): boolean {
  if (runsItsArguments(command.filter((word) => !isAssignment(word))) && pattern.length < command.length)
    return false;
  return [command, withoutHarmlessVariables(command)].some((words) =>
    pattern.every((word, index) => word === words[index]),
  );
}

/** `maybe` means that the answer depends on a word that only the shell will know. */
export type Match = 'yes' | 'maybe' | 'no';

/** Forbidding is generous: any spelling of the program, with options anywhere. */
export function patternForbids([name, ...rest]: string[], [program, ...args]: Word[]): Match {
  if (!program || isAssignment(program.text)) return 'no';
  if (programName(program.text) !== programName(name)) return program.kind === 'literal' ? 'no' : 'maybe';
  const texts = args.map(({ text }) => text);
  const options = rest.filter(isOption);
  const operands = rest.filter((word) => !isOption(word));
  if (options.every((option) => hasOption(texts, option)) && startsWithOperands(texts, operands))
    return 'yes';

  const known = args.findIndex(({ kind }) => kind !== 'literal');
  const settled = known > 0 && !isOption(texts[0] ?? '') && operands.length > 0 && texts[0] !== operands[0];
  return known < 0 || settled ? 'no' : 'maybe';
}

/** What "always allow" offers for a command. */
export function suggestPattern(command: string[]): string {
  const start = Math.max(
    0,
    command.findIndex((word) => !isAssignment(word)),
  );
  const name = programName(command[start]);
  if (OFFERED_WHOLE.test(name) || runsItsArguments(command.slice(start))) return joinWords(command);
  let last = start;
  if (TAKES_SUBCOMMAND.test(name)) for (last++; NAMES_ANOTHER.includes(command[last] ?? '');) last++;
  return joinWords(isOption(command[last] ?? '') ? command : command.slice(0, last + 1));
}

function isOption(word: string): boolean {
  return word.startsWith('-');
}

function hasOption(args: string[], option: string): boolean {
  if (option.startsWith('--')) return args.some((arg) => arg.startsWith(option));
  const letters = args.filter((arg) => /^-[^-]/.test(arg)).join('');
  return option.split('').every((letter) => letters.includes(letter));
}

/** A word after an option may be its value, and is then passed over. */
function startsWithOperands(args: string[], operands: string[]): boolean {
  let found = 0;
  for (const [index, arg] of args.entries()) {
    if (arg === operands[found]) found++;
    else if (!isOption(arg) && !isOption(args[index - 1] ?? '')) break;
  }
  return found >= operands.length;
}
