import type { Image } from './records/index.ts';

export type PaneName = 'review' | 'changes' | 'todos' | 'timeline' | 'tasks' | 'context';
export type DialogName = 'settings' | 'setup' | 'models' | 'mcp' | 'trust' | 'shortcuts' | 'palette';

/** What a slash command or a native menu asks the window to do. */
export type ViewAction =
  | { type: 'open-chat'; chat: string }
  | { type: 'open-project'; path: string }
  | { type: 'show-pane'; pane: PaneName }
  | { type: 'show-dialog'; dialog: DialogName }
  | { type: 'run-command'; line: string }
  | { type: 'attach-images'; images: Image[] }
  /** Shows what `/undo` or `/redo` would do, and waits for the user to apply it. */
  | { type: 'preview-restore'; plan: string }
  | { type: 'search-chats' }
  | { type: 'find-in-chat' }
  | { type: 'exit' };
