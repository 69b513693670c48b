/** A model or a file could otherwise move the cursor, retitle the terminal or write to its clipboard. */
function printable(text: string): string {
  return text.replaceAll(/(?![\t\n])\p{Cc}/gu, '');
}

/** Standard output carries the answer alone, unchanged unless it goes to a terminal. */
export function printAnswer(text: string): void {
  const shown = process.stdout.isTTY ? printable(text) : text;
  process.stdout.write(shown.endsWith('\n') ? shown : `${shown}\n`);
}

export function printProgress(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Exiting drops whatever a slow reader has not taken yet. */
export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.write('', resolve));
  }
}
