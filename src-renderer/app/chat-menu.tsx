import { Download, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { call, fire } from '../engine/index.ts';
import { Button, ConfirmDialog, Dialog, TextField, toastError, type MenuItem } from '../ui/index.ts';
import { remember } from '../window/remembered.ts';
import { newChat, useWindow } from '../window/window-store.ts';

interface NamedChat {
  id: string;
  title: string;
}

const useChatDialog = create<{ renaming?: NamedChat; deleting?: NamedChat }>(() => ({}));
const close = (): void => useChatDialog.setState({}, true);

export function chatMenuItems(chat: NamedChat): MenuItem[] {
  return [
    { label: 'Rename', icon: Pencil, onSelect: () => useChatDialog.setState({ renaming: chat }) },
    {
      label: 'Export as Markdown',
      icon: Download,
      onSelect: () => void exportChat(chat.id).catch(toastError),
    },
    {
      label: 'Delete',
      icon: Trash2,
      danger: true,
      onSelect: () => useChatDialog.setState({ deleting: chat }),
    },
  ];
}

async function exportChat(chat: string): Promise<void> {
  const { name, markdown } = await call('chat.export', { chat });
  const href = URL.createObjectURL(new Blob([markdown], { type: 'text/markdown' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function deleteChat(chat: string): Promise<void> {
  await call('chat.delete', { chat });
  if (useWindow.getState().chat === chat) await newChat();
  remember(`scroll:${chat}`, undefined);
}

export function ChatDialogs(): ReactNode {
  const { renaming, deleting } = useChatDialog();
  if (renaming) return <RenameDialog chat={renaming} />;
  if (!deleting) return null;
  return (
    <ConfirmDialog
      title="Delete this chat?"
      description={`“${deleting.title}” and all its branches are removed for good. Your project's files stay as they are.`}
      confirm="Delete"
      danger
      onConfirm={() => void deleteChat(deleting.id).catch(toastError)}
      onClose={close}
    />
  );
}

function RenameDialog({ chat }: { chat: NamedChat }): ReactNode {
  const [title, setTitle] = useState(chat.title);
  return (
    <Dialog title="Rename chat" size="sm" onClose={close}>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          fire('chat.rename', { chat: chat.id, title: title.trim() });
          close();
        }}
      >
        <TextField
          label="Title"
          hideLabel
          className="flex-1"
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
        <Button type="submit" variant="primary" disabled={!title.trim()}>
          Rename
        </Button>
      </form>
    </Dialog>
  );
}
