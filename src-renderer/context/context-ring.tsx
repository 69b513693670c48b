export function ContextRing(_props: { chat: string }): null {
  return null;
}
