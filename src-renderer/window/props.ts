/** What the window gives each pane, and any other part that belongs to the open chat. */
export interface PaneProps {
  chat: string;
  project: string;
}

export interface DialogProps extends PaneProps {
  onClose: () => void;
}
