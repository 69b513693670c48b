import type { PaneName } from '#shared/actions.ts';

/** How the window was left: sizes, the last chat and scroll positions. Losing any of it costs nothing. */
interface Remembered {
  sidebarOpen: boolean;
  sidebarWidth: number;
  paneWidth: number;
  reviewWidth: number;
  pane: PaneName;
  [lastChat: `chat:${string}`]: string;
  [scroll: `scroll:${string}`]: { record: string; offset: number };
}

const PREFIX = 'v1:';

export function recall<Key extends keyof Remembered>(key: Key): Remembered[Key] | undefined {
  const stored = localStorage.getItem(PREFIX + key);
  return stored === null ? undefined : (JSON.parse(stored) as Remembered[Key]);
}

export function remember<Key extends keyof Remembered>(key: Key, value: Remembered[Key] | undefined): void {
  if (value === undefined) localStorage.removeItem(PREFIX + key);
  else localStorage.setItem(PREFIX + key, JSON.stringify(value));
}
