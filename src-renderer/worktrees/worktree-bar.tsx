export function WorktreeBar(_props: { chat: string; project: string }): null {
  return null;
}
