import { useState } from 'react';
import { flushSync } from 'react-dom';
import { call } from '../engine/index.ts';
import { toastError } from '../ui/index.ts';
import { draftOf, updateDraft } from './drafts.ts';

interface InputHistory {
  /** Whether the composer holds an earlier input, unedited. */
  browsing: boolean;
  /** Goes to an older (-1) or a newer (1) input. Past the newest, the draft returns. */
  step: (by: 1 | -1) => void;
}

/** The last of `inputs` is the draft that was set aside. */
interface Place {
  inputs: string[];
  index: number;
}

export function useInputHistory(chat: string, text: string): InputHistory {
  const [place, setPlace] = useState<Place>();
  const browsing = place !== undefined && place.inputs[place.index] === text;
  if (place && !browsing) setPlace(undefined);

  const go = ({ inputs, index }: Place): void => {
    if (index < 0) return;
    // One update, or the place would be dropped for not matching the text.
    flushSync(() => {
      setPlace(index < inputs.length - 1 ? { inputs, index } : undefined);
      updateDraft(chat, { text: inputs[index] ?? '' });
    });
  };

  const begin = (entries: string[]): void => {
    if (draftOf(chat).text === text) go({ inputs: [...entries, text], index: entries.length - 1 });
  };

  const step = (by: 1 | -1): void => {
    if (browsing) go({ ...place, index: place.index + by });
    else if (by < 0) call('composer.history', { chat }).then(begin, toastError);
  };
  return { browsing, step };
}
