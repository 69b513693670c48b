export function ProjectBanners(_props: { chat: string; project: string }): null {
  return null;
}
