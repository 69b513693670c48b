export function TodosPane(_props: { chat: string; project: string }): null {
  return null;
}
