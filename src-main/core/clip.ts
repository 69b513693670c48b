/** Keeps the head and the tail of `text`, on whole lines where it can, around a note of what is missing. */
export function clip(text: string, limit: number, advice = ''): string {
  if (text.length <= limit) return text;
  const half = Math.max(0, Math.floor((limit - advice.length - 60) / 2));
  const headBreak = text.lastIndexOf('\n', half);
  const tailBreak = text.indexOf('\n', text.length - half);
  const head = text.slice(0, headBreak > half / 2 ? headBreak : half);
  const tail = text.slice(
    tailBreak >= 0 && tailBreak < text.length - half / 2 ? tailBreak + 1 : text.length - half,
  );
  const note = `[… ${text.length - head.length - tail.length} characters left out.${advice && ` ${advice}`}]`;
  // A cut may fall inside a surrogate pair, which some providers refuse.
  return `${head}\n${note}\n${tail}`.toWellFormed();
}
