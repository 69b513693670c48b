export function RestoreDialog(_props: {
  chat: string;
  project: string;
  onClose: () => void;
  plan: string;
}): null {
  return null;
}
