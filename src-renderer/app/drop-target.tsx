import { FolderOpen, ImagePlus } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import { pathOf } from '../engine/bridge.ts';
import { EmptyState, toast } from '../ui/index.ts';
import { signal } from '../window/signals.ts';
import { focusComposer, perform, useWindow } from '../window/window-store.ts';

/** The whole window takes drops: a folder opens, and files go to the composer. */
export function DropTarget({ children }: { children: ReactNode }): ReactNode {
  const hasChat = useWindow((state) => state.chat !== null);
  // Every element that the pointer crosses fires its own enter and leave.
  const [depth, setDepth] = useState(0);

  const forFiles = (handle?: (event: DragEvent) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    handle?.(event);
  };

  const drop = ({ dataTransfer }: DragEvent): void => {
    setDepth(0);
    const folder = [...dataTransfer.items].find((item) => item.webkitGetAsEntry()?.isDirectory)?.getAsFile();
    if (folder) {
      const path = pathOf(folder);
      if (path) perform({ type: 'open-project', path });
      else toast('A browser does not say where a folder is. Choose Open folder and type its path.');
    } else if (hasChat) {
      focusComposer();
      signal('attach-files', [...dataTransfer.files]);
    } else toast('That is a file. Drop the folder that holds it.');
  };

  return (
    <div
      className="flex h-full flex-col"
      onDragEnter={forFiles(() => setDepth((count) => count + 1))}
      onDragLeave={forFiles(() => setDepth((count) => Math.max(0, count - 1)))}
      onDragOver={forFiles()}
      onDrop={forFiles(drop)}
    >
      {children}
      {depth > 0 && (
        <div className="pointer-events-none fixed inset-2 z-80 rounded-2xl border-2 border-dashed border-accent bg-canvas/90">
          <EmptyState
            icon={hasChat ? ImagePlus : FolderOpen}
            title={hasChat ? 'Drop to attach' : 'Drop to open'}
          >
            {hasChat && 'Images and files join your message. A folder opens as a project.'}
          </EmptyState>
        </div>
      )}
    </div>
  );
}
