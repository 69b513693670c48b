import { useState } from 'react';
import { useRequest } from '../engine/index.ts';
import { updateDraft } from './drafts.ts';

interface InputHistory {
  /** Whether the composer holds an earlier input, unedited. */
  browsing: boolean;
  /** Goes to an older (-1) or a newer (1) input. Past the newest, the draft returns. False if there is none. */
  step: (by: 1 | -1) => boolean;
}

export function useInputHistory(chat: string, text: string): InputHistory {
  const entries = useRequest('composer.history', { chat }).data ?? [];
  const [place, setPlace] = useState<{ index: number; draft: string }>();
  const browsing = place !== undefined && entries[place.index] === text;
  if (place && !browsing) setPlace(undefined);

  const step = (by: 1 | -1): boolean => {
    const from = browsing ? place : { index: entries.length, draft: text };
    const index = from.index + by;
    if (index < 0 || index > entries.length) return false;
    setPlace({ index, draft: from.draft });
    updateDraft(chat, { text: entries[index] ?? from.draft });
    return true;
  };
  return { browsing, step };
}
