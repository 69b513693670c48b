const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|([^\s"]+))/g;
const UNFINISHED = /(?<=^|[\s(])@(?:"([^"\n]*)|([^\s"]*))$/;
const LONGEST_PATH = 1000;

/** The paths after each `@` in a message. They may end in the sentence's punctuation, or name nothing. */
export function mentionsIn(text: string): string[] {
  const paths = [...text.matchAll(MENTION)].map(([, quoted, bare]) => quoted ?? bare ?? '');
  return [...new Set(paths.filter((path) => path.length <= LONGEST_PATH))];
}

/** The mention that is being typed just before `caret`. */
export function mentionBefore(text: string, caret: number): { start: number; query: string } | undefined {
  const match = UNFINISHED.exec(text.slice(Math.max(0, caret - LONGEST_PATH), caret));
  return match ? { start: caret - match[0].length, query: match[1] ?? match[2] ?? '' } : undefined;
}

export function formatMention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}
