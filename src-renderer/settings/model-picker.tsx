export function ModelPicker(_props: { chat: string; project: string }): null {
  return null;
}
