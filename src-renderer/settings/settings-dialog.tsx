export function SettingsDialog(_props: { chat: string; project: string; onClose: () => void }): null {
  return null;
}
