export function TimelinePane(_props: { chat: string; project: string }): null {
  return null;
}
