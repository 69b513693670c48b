export const SIDEBAR = { least: 200, usual: 256, most: 420 };
export const LEAST_PANE = 320;
const LEAST_CHAT = 360;
export const LEAST_SIDE_BY_SIDE = LEAST_PANE + LEAST_CHAT;
/** The chat list gives up its place before the chat gets narrower than this. */
const ROOMY_CHAT = 440;

interface Wishes {
  window: number;
  sidebar: number;
  /** Zero while the pane is closed. */
  pane: number;
}

interface Layout {
  sidebarFits: boolean;
  /** False when the pane has to cover the chat. */
  paneFits: boolean;
  pane: number;
  mostPane: number;
}

/** Shares the window's width between the chat list, the chat and the pane. */
export function fitLayout({ window, sidebar, pane }: Wishes): Layout {
  const mostPane = Math.max(LEAST_PANE, window - LEAST_CHAT);

  const width = pane === 0 ? 0 : Math.min(mostPane, Math.max(LEAST_PANE, pane));
  return {
    sidebarFits: window - width - sidebar >= ROOMY_CHAT,
    paneFits: window >= LEAST_SIDE_BY_SIDE,
    pane: width,
    mostPane,
  };
}
