import { Ellipsis, PanelLeft, Search, SquarePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChat } from '../engine/index.ts';
import { baseName, IconButton, Menu, toastError } from '../ui/index.ts';
import { signal } from '../window/signals.ts';
import { newChat, perform } from '../window/window-store.ts';
import { chatMenuItems } from './chat-menu.tsx';

export function Header(props: { project: string; chat: string; sidebarShown: boolean }): ReactNode {
  const { project, chat, sidebarShown } = props;
  const { title = '', saved = false } =
    useChat(chat, (view) => ({ title: view.title, saved: view.saved })) ?? {};
  return (
    <header className="@container flex h-full items-center gap-0.5 border-b px-2">
      <IconButton
        icon={PanelLeft}
        label={sidebarShown ? 'Hide chats' : 'Show chats'}
        shortcut="Mod+B"
        onClick={() => signal('toggle-sidebar')}
      />
      {!sidebarShown && (
        <IconButton
          icon={SquarePen}
          label="New chat"
          shortcut="Mod+N"
          onClick={() => void newChat().catch(toastError)}
        />
      )}
      {!sidebarShown && (
        <span className="ml-1.5 max-w-40 shrink-0 truncate text-faint @max-lg:hidden">
          {baseName(project)} /
        </span>
      )}
      <h1 className="mx-1.5 truncate font-medium">{title || 'New chat'}</h1>
      {saved && (
        <>
          <Menu
            trigger={<IconButton icon={Ellipsis} label="Chat actions" />}
            items={chatMenuItems({ id: chat, title })}
          />
          <IconButton
            icon={Search}
            label="Find in chat"
            shortcut="Mod+F"
            className="ml-auto"
            onClick={() => perform({ type: 'find-in-chat' })}
          />
        </>
      )}
    </header>
  );
}
