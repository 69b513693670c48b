import type { Problem } from '#shared/contract/diagnostics.ts';

/** Moves each problem to the nearest line that still reads as its own did. One whose line is gone is left out. */
export function placeProblems(problems: Problem[], proposed: string[], edited: string[]): Problem[] {
  return problems.flatMap((problem) => {
    const index = problem.line - 1;
    const text = proposed[index] ?? '';
    const [shift] = [edited.indexOf(text, index), edited.lastIndexOf(text, index)]
      .filter((found) => found >= 0)
      .map((found) => found - index)
      .sort((a, b) => Math.abs(a) - Math.abs(b));
    return shift === undefined
      ? []
      : { ...problem, line: problem.line + shift, endLine: problem.endLine + shift };
  });
}
