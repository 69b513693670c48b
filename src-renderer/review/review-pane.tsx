export function ReviewPane(_props: { chat: string; project: string }): null {
  return null;
}
