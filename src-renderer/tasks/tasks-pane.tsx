export function TasksPane(_props: { chat: string; project: string }): null {
  return null;
}
