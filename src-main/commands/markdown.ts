/** Text from a user, a file or a model, made safe to put in a line of Markdown. */
export function plain(text: string): string {
  return text
    .replaceAll(/[\\`*[\]<>|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, String.raw`\$&`)
    .replaceAll(/\s+/g, ' ');
}

/** The cells are Markdown. */
export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
