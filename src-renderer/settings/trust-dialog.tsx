export function TrustDialog(_props: { chat: string; project: string; onClose: () => void }): null {
  return null;
}
