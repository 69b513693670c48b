import { useMemo } from 'react';
import { useChat, usePreferences } from '../engine/index.ts';
import { rowsOf, type Row } from './layout-rows.ts';

/** Changes with each record, and not with each piece of streamed text. */
export function useRows(chat: string): Row[] {
  const { showReasoning } = usePreferences();
  const records = useChat(chat, (view) => view.records);
  const streaming =
    useChat(chat, ({ live }) => live.text !== '' || (showReasoning && live.reasoning !== '')) ?? false;
  return useMemo(
    () => rowsOf(records ?? [], { showReasoning, streaming }),
    [records, showReasoning, streaming],
  );
}
