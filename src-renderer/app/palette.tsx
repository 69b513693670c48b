import { Command } from 'cmdk';
import { MessageSquare, Search, SquareSlash, type LucideIcon } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useRequest } from '../engine/index.ts';
import { formatAge, Kbd, toastError, useNow } from '../ui/index.ts';
import { useFocusReturn } from '../ui/use-focus-return.ts';
import type { DialogProps } from '../window/props.ts';
import { insertIntoComposer, openChat, runCommand } from '../window/window-store.ts';
import { chatMenuItems } from './chat-menu.tsx';
import { OPEN_PALETTE, WINDOW_COMMANDS } from './window-commands.ts';

interface Entry {
  id: string;
  title: string;
  detail?: string;
  icon?: LucideIcon;
  shortcut?: string;
  run: () => void | Promise<void>;
}

const CHATS_SHOWN = 20;

export function Palette({ chat, project, onClose }: DialogProps): ReactNode {
  const [query, setQuery] = useState('');
  const returnFocus = useFocusReturn();
  const groups = useGroups(chat, project, query.trim().toLowerCase());

  const choose = (entry: Entry): void => {
    // The palette lets go of focus first, so that the entry can place it.
    flushSync(onClose);
    Promise.resolve(entry.run()).catch(toastError);
  };

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-scrim px-6 pt-[14vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={returnFocus}
            className="popover w-full max-w-xl overflow-hidden rounded-xl"
          >
            <Dialog.Title className="sr-only">Command palette</Dialog.Title>
            <Command label="Search commands and chats" loop shouldFilter={false} vimBindings={false}>
              <div className="flex items-center gap-2.5 border-b px-4">
                <Search size={16} className="text-faint" />
                <Command.Input
                  value={query}
                  onValueChange={setQuery}
                  placeholder="Search commands and chats"
                  className="h-12 flex-1 text-base outline-none"
                />
                <Kbd className="text-faint">Escape</Kbd>
              </div>
              <Command.List className="max-h-[min(420px,60vh)] scroll-py-8 overflow-y-auto p-1.5">
                <Command.Empty className="py-8 text-center text-faint">Nothing matches.</Command.Empty>
                {groups.map(([heading, entries]) => (
                  <Command.Group
                    key={heading}
                    heading={<div className="px-2.5 pt-2 pb-1 text-xs text-faint">{heading}</div>}
                  >
                    {entries.map((entry) => (
                      <Command.Item
                        key={entry.id}
                        value={entry.id}
                        onSelect={() => choose(entry)}
                        className="menu-item h-8 gap-2.5 px-2.5"
                      >
                        {entry.icon && <entry.icon size={15} className="text-muted" />}
                        <span className="max-w-full shrink-0 truncate">{entry.title}</span>
                        <span className="flex-1 truncate text-xs text-faint">{entry.detail}</span>
                        {entry.shortcut && <Kbd className="text-faint">{entry.shortcut}</Kbd>}
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function useGroups(chat: string, project: string, query: string): [heading: string, entries: Entry[]][] {
  const commands = useRequest('commands.list', { chat }).data ?? [];
  const chats = useRequest('chats.list', { project }).data ?? [];
  const now = useNow(60_000);
  const current = chats.find(({ id }) => id === chat);

  const windowEntries = WINDOW_COMMANDS.filter((command) => command !== OPEN_PALETTE).map(
    (command): Entry => ({ ...command, id: command.title, shortcut: command.shortcuts?.[0] }),
  );
  const currentEntries = (current ? chatMenuItems(current) : []).map(({ label, icon, onSelect }): Entry => ({
    id: label,
    title: label,
    detail: 'this chat',
    icon,
    run: onSelect,
  }));
  const commandEntries = commands.map(({ name, usage, summary }): Entry => ({
    id: `/${name}`,
    title: `/${name}`,
    detail: summary,
    icon: SquareSlash,
    run: () => (usage && !usage.startsWith('[') ? insertIntoComposer(`/${name} `) : runCommand(`/${name}`)),
  }));
  const chatEntries = chats.map(({ id, title, updatedAt }): Entry => ({
    id,
    title,
    detail: formatAge(updatedAt, now),
    icon: MessageSquare,
    run: () => openChat(id),
  }));

  const groups: [string, Entry[]][] = [
    ['Window', matching([...windowEntries, ...currentEntries], query)],
    ['Chats', matching(chatEntries, query).slice(0, CHATS_SHOWN)],
    ['Commands', matching(commandEntries, query)],
  ];
  return groups.filter(([, entries]) => entries.length > 0);
}

/** The entries that hold every word of the query, those that hold them in their title first. */
function matching(entries: Entry[], query: string): Entry[] {
  const holds = (text: string): boolean =>
    query.split(/\s+/).every((word) => text.toLowerCase().includes(word));
  return entries
    .filter(({ title, detail = '' }) => holds(`${title} ${detail}`))
    .sort((a, b) => Number(holds(b.title)) - Number(holds(a.title)));
}
