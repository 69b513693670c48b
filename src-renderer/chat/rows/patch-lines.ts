import { spellOutUnseen } from '#shared/unseen.ts';

interface PatchLine {
  /** Absent on the gap between two hunks, and on a remark such as "No newline at end of file". */
  sign?: '+' | '-' | ' ';
  /** In the new file or, for a removed line, the old. */
  number?: number;
  text: string;
}

/** Numbers the lines of a unified diff, which may be cut short anywhere. */
export function patchLines(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const [sign, text] = [line[0], spellOutUnseen(line.slice(1))];
    if (hunk) {
      if (at) lines.push({ text: '⋯' });
      at = { before: Number(hunk[1]), after: Number(hunk[2]) };
    } else if (at && sign === '-') lines.push({ sign, text, number: at.before++ });
    else if (at && sign === '+') lines.push({ sign, text, number: at.after++ });
    else if (at && sign === ' ') {
      at.before++;
      lines.push({ sign, text, number: at.after++ });
    } else if (line && !/^(---|\+\+\+) /.test(line)) lines.push({ text: line.replace(/^\\ /, '') });
  }
  return lines;
}
