export function PermissionsSection(_props: { chat: string; project: string }): null {
  return null;
}
