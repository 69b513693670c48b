export function ModePicker(_props: { chat: string; project: string }): null {
  return null;
}
