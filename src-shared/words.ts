export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The first formatted number loads locale data, which takes 10 ms.
  return `${amount < 1000 ? amount : amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** The start of `text` on one line. */
export function oneLine(text: string, limit = 80): string {
  const line = text
    .trimStart()
    .slice(0, limit * 4)
    .replaceAll(/\s+/g, ' ')
    .trimEnd();
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}
