export function UsageFooter(_props: { chat: string }): null {
  return null;
}
