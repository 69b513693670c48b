export function ChangesPane(_props: { chat: string; project: string }): null {
  return null;
}
