/** Characters of the result limit that a tool keeps free for its closing note. */
export const NOTE_ROOM = 250;

/** The first lines, as many as fit in `room` characters. */
export function linesThatFit(lines: string[], room: number): string[] {
  let used = 0;
  const over = lines.findIndex((line) => (used += line.length + 1) > room);
  return over < 0 ? lines : lines.slice(0, over);
}

/** Joins the lines, with any notes in brackets after them. */
export function withNotes(lines: string[], ...notes: (string | false | undefined)[]): string {
  const note = notes.filter(Boolean).join(' ');
  return (note ? [...lines, `[${note}]`] : lines).join('\n');
}
