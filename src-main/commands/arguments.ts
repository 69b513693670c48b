import { quoteArgument } from '../workspace/processes/shell.ts';

const PLACEHOLDER = /\$ARGUMENTS\b/g;
const QUOTED_OR_PLACEHOLDER = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$ARGUMENTS\b/g;
/** Quotes count only around whole words, so that an apostrophe is a letter. */
const WORD = /"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g;

function splitWords(text: string): string[] {
  return Array.from(text.matchAll(WORD), ([word, double, single]) => double ?? single ?? word);
}

/** Puts `args` in for `$ARGUMENTS` as literal text: word by word, or inside quotes as it was typed. */
export function fillCommandLine(template: string, args: string): string {
  return template.replaceAll(QUOTED_OR_PLACEHOLDER, (part) => {
    if (part === '$ARGUMENTS') return splitWords(args).map(quoteArgument).join(' ');
    return part.replaceAll(PLACEHOLDER, () =>
      part.startsWith("'") ? quoteArgument(args).slice(1, -1) : escapeInDoubleQuotes(args),
    );
  });
}

function escapeInDoubleQuotes(text: string): string {
  return process.platform === 'win32'
    ? text.replaceAll(/[`$"“”„]/g, '`$&')
    : text.replaceAll(/[\\`$"]/g, String.raw`\$&`);
}
