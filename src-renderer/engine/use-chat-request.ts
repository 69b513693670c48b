import { useEffect, useRef } from 'react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { InputOf, OutputOf, RequestName } from '#shared/contract/index.ts';
import { useChat } from './chat-views.ts';
import { useRequest } from './requests.ts';

const PAUSE_MS = 250;

/** A request whose answer is a view of a chat's log. It follows the chat, asking a few times a second at most. */
export function useChatRequest<Name extends RequestName>(
  name: Name,
  input: InputOf<Name> & { chat: string },
): UseQueryResult<OutputOf<Name>> {
  const query = useRequest(name, input);
  const revision = useChat(
    input.chat,
    (view) => `${view.records.at(-1)?.id} ${JSON.stringify(view.options)}`,
  );
  const asked = useRef({ revision, at: 0 });
  const { refetch } = query;

  useEffect(() => {
    if (asked.current.revision === revision) return undefined;
    const timer = setTimeout(
      () => {
        asked.current = { revision, at: Date.now() };
        void refetch();
      },
      Math.max(0, asked.current.at + PAUSE_MS - Date.now()),
    );
    return () => clearTimeout(timer);
  }, [revision, refetch]);
  return query;
}
