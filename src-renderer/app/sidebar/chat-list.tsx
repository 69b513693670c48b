import clsx from 'clsx';
import { Ellipsis, GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { VList } from 'virtua';
import type { ChatSummary } from '#shared/contract/chats.ts';
import { formatAge, IconButton, Menu, Spinner, toastError, useNow } from '../../ui/index.ts';
import { signal } from '../../window/signals.ts';
import { focusComposer, openChat, useWindow } from '../../window/window-store.ts';
import { chatMenuItems } from '../chat-menu.tsx';

type Listed = ChatSummary & { excerpt?: string };

const DAY = 86_400_000;

function periodOf(at: number, now: number): string {
  const today = new Date(now).setHours(0, 0, 0, 0);
  if (at >= today) return 'Today';
  if (at >= today - DAY) return 'Yesterday';
  return at >= today - 7 * DAY ? 'Past week' : 'Earlier';
}

export function ChatList({
  chats,
  current,
  query,
}: {
  chats: Listed[];
  current: string;
  query: string;
}): ReactNode {
  const now = useNow(60_000);
  if (chats.length === 0) {
    return (
      <p className="px-6 py-8 text-center text-xs wrap-anywhere text-faint">
        {query ? `No chat mentions “${query}”.` : 'No chats in this folder yet.'}
      </p>
    );
  }
  return (
    <VList data={chats} className="py-1">
      {(chat, index) => {
        const period = periodOf(chat.updatedAt, now);
        const before = chats[index - 1];
        const startsPeriod = !before || periodOf(before.updatedAt, now) !== period;
        return (
          <div key={chat.id} className="px-2 pb-px">
            {startsPeriod && <h2 className="px-2.5 pt-3 pb-1 text-xs font-medium text-faint">{period}</h2>}
            <ChatItem
              chat={chat}
              age={formatAge(chat.updatedAt, now)}
              isCurrent={chat.id === current}
              query={query}
            />
          </div>
        );
      }}
    </VList>
  );
}

function ChatItem(props: { chat: Listed; age: string; isCurrent: boolean; query: string }): ReactNode {
  const { chat, age, isCurrent, query } = props;
  const unread = useWindow((state) => state.unread.includes(chat.id));

  const open = async (): Promise<void> => {
    await openChat(chat.id);
    if (chat.excerpt) signal('find-in-chat', query);
    else focusComposer();
  };

  return (
    <div className="group relative">
      <button
        type="button"
        data-chat
        aria-current={isCurrent}
        title={chat.title}
        onClick={() => void open().catch(toastError)}
        className={clsx(
          'block w-full rounded-md px-2.5 py-1.25 text-left -outline-offset-2',
          isCurrent ? 'bg-selected text-fg' : 'text-muted group-hover:bg-hover',
        )}
      >
        <span className="flex items-center gap-2">
          <span className={clsx('flex-1 truncate', unread && 'font-medium text-fg')}>{chat.title}</span>
          {chat.worktree && (
            <GitFork size={12} role="img" aria-label="In a worktree" className="text-faint" />
          )}
          <StatusMark status={chat.status} unread={unread} />
          <span className="min-w-5 text-right text-2xs text-faint tabular-nums group-hover:invisible group-has-[[aria-haspopup]:is(:focus-visible,[data-state=open])]:invisible">
            {age}
          </span>
        </span>
        {chat.excerpt && (
          <span className="line-clamp-2 text-xs wrap-anywhere text-faint">{chat.excerpt}</span>
        )}
      </button>
      <Menu
        items={chatMenuItems(chat)}
        trigger={
          <IconButton
            size="sm"
            icon={Ellipsis}
            label="More actions"
            className="absolute top-0.75 right-1 opacity-0 group-hover:opacity-100 focus-visible:opacity-100 data-[state=open]:opacity-100"
          />
        }
      />
    </div>
  );
}

function StatusMark({ status, unread }: { status: ChatSummary['status']; unread: boolean }): ReactNode {
  if (status === 'running') return <Spinner size={12} label="Working" className="text-accent" />;
  if (status === 'idle' && !unread) return null;
  const waiting = status === 'waiting';
  return (
    <span
      role="img"
      aria-label={waiting ? 'Waiting for you' : 'Unread'}
      className={clsx(
        'mx-0.5 size-2 shrink-0 rounded-full',
        waiting ? 'bg-warning-solid ring-3 ring-warning-solid/20' : 'bg-accent',
      )}
    />
  );
}
