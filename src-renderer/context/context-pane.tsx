export function ContextPane(_props: { chat: string; project: string }): null {
  return null;
}
