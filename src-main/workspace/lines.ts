import { setImmediate as yieldToOthers } from 'node:timers/promises';

const LONG_TEXT = 500_000;

/** Lets other work run between two passes over a long text. */
export async function pauseIfLong({ length }: { length: number }): Promise<void> {
  if (length > LONG_TEXT) await yieldToOthers();
}

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function countLines(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Turns every line ending into a line feed. */
export function withLineFeeds(text: string): string {
  return text.replaceAll(text.includes('\r\r') ? /(?<!\r)\r+\n/g : '\r\n', '\n');
}

/** Gives lines `from` to `to` of a text, counted from 0, without splitting all of it. Ranges must rise. */
export function lineReader(text: string): (from: number, to: number) => string {
  let [line, offset] = [0, 0];
  const seek = (target: number): number => {
    for (; line < target && offset < text.length; line++)
      offset = text.indexOf('\n', offset) + 1 || text.length;
    return offset;
  };
  return (from, to) => text.slice(seek(from), seek(to));
}
