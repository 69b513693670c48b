import { useMemo, useState } from 'react';
import { useChat, usePreferences } from '../engine/index.ts';
import { useSignal } from '../window/signals.ts';
import { setOpen, useDetails } from './disclosure.tsx';
import { foldRuns } from './fold-runs.ts';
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

/** The rows with finished runs folded. A run unfolds for a record of its own that is found or revealed. */
export function useFoldedRows(chat: string): Row[] {
  const rows = useRows(chat);
  const { allOpen, chosen } = useDetails();
  // The record may be on a page that has yet to load.
  const [revealed, setRevealed] = useState('');
  const folded = useMemo(
    () => foldRuns(rows, (key, records) => chosen[key] ?? (allOpen || records.includes(revealed))),
    [rows, allOpen, chosen, revealed],
  );
  useSignal('reveal-record', (record) => {
    setRevealed(record);
    const holder = folded.find(({ kind, records }) => kind === 'run' && records.includes(record));
    if (holder) setOpen(holder.key, true);
  });
  return folded;
}
