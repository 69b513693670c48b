import { Command, Keyboard, Search, Settings, SquarePen } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useRequest } from '../../engine/index.ts';
import { Button, IconButton, Loaded, toastError } from '../../ui/index.ts';
import type { PaneProps } from '../../window/props.ts';
import { useSignal } from '../../window/signals.ts';
import { focusComposer, newChat, showDialog } from '../../window/window-store.ts';
import { ChatList } from './chat-list.tsx';
import { ProjectMenu } from './project-menu.tsx';

export function Sidebar({ project, chat }: PaneProps): ReactNode {
  const [typed, setTyped] = useState('');
  const query = typed.trim();
  const search = useRef<HTMLInputElement>(null);
  const all = useRequest('chats.list', { project });
  const found = useRequest('chats.search', { project, query }, { enabled: query !== '', keepPrevious: true });
  useSignal('search-chats', () => search.current?.select());

  const navigate = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.defaultPrevented) return;
    if (event.key === 'Escape') {
      event.preventDefault();
      return typed ? setTyped('') : focusComposer();
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, [data-chat]')];
    const from = stops.indexOf(event.target as HTMLElement);
    if (!step || from < 0) return;
    event.preventDefault();
    stops[from + step]?.focus();
  };

  return (
    <nav
      aria-label="Chats"
      data-region
      onKeyDown={navigate}
      className="flex h-full flex-col border-r bg-surface"
    >
      <div className="flex h-11 shrink-0 items-center justify-between gap-1 px-2">
        <ProjectMenu project={project} />
        <IconButton
          icon={SquarePen}
          label="New chat"
          shortcut="Mod+N"
          onClick={() => void newChat().catch(toastError)}
        />
      </div>
      <div className="relative mx-2 mt-1">
        <Search size={14} className="pointer-events-none absolute top-2 left-2.5 text-faint" />
        <input
          ref={search}
          type="search"
          aria-label="Search chats"
          placeholder="Search chats"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          className="field h-7.5 border-transparent bg-hover pl-7.5 focus:bg-canvas"
        />
      </div>
      <div className="flex min-h-0 flex-1 flex-col">
        <Loaded query={query ? found : all}>
          {(chats) => <ChatList chats={chats} current={chat} query={query} />}
        </Loaded>
      </div>
      <div className="flex shrink-0 items-center gap-0.5 p-2">
        <Button
          variant="quiet"
          size="sm"
          icon={Settings}
          className="mr-auto"
          onClick={() => showDialog('settings')}
        >
          Settings
        </Button>
        <IconButton
          icon={Command}
          label="Command palette"
          shortcut="Mod+K"
          onClick={() => showDialog('palette')}
        />
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          shortcut="Mod+/"
          onClick={() => showDialog('shortcuts')}
        />
      </div>
    </nav>
  );
}
