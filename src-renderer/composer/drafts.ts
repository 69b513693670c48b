import { useEffect } from 'react';
import { create } from 'zustand';
import type { Draft, Enclosures } from '#shared/contract/composer.ts';
import { call } from '../engine/index.ts';
import { toastError } from '../ui/index.ts';

const EMPTY: Draft = { text: '', images: [], attachments: [] };
const SAVE_DELAY_MS = 200;

/** By chat, and outside the composer, so that a send that fails after the user has moved on still loses nothing. */
const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));
/** The drafts that the engine lacks, each with the timer that will save it. One whose save failed has none. */
const unsaved = new Map<string, ReturnType<typeof setTimeout> | undefined>();

export function draftOf(chat: string): Draft {
  return useDrafts.getState()[chat] ?? EMPTY;
}

export function useDraft(chat: string): Draft {
  useEffect(() => {
    if (!useDrafts.getState()[chat]) {
      call('composer.draft', { chat }).then((saved) => saved && putBack(chat, saved), toastError);
    }
    return () => saveDraft(chat);
  }, [chat]);
  return useDrafts((drafts) => drafts[chat] ?? EMPTY);
}

export function updateDraft(chat: string, patch: Partial<Draft>): void {
  useDrafts.setState({ [chat]: { ...draftOf(chat), ...patch } });
  if (!unsaved.get(chat))
    unsaved.set(
      chat,
      setTimeout(() => saveDraft(chat), SAVE_DELAY_MS),
    );
}

export function enclose(chat: string, { images, attachments }: Enclosures): void {
  const draft = draftOf(chat);
  updateDraft(chat, {
    images: [
      ...draft.images,
      ...images.filter((image) => !draft.images.some(({ blob }) => blob === image.blob)),
    ],
    attachments: [...draft.attachments, ...attachments],
  });
}

/** Returns an earlier draft to the composer, ahead of whatever has been typed since. */
export function putBack(chat: string, earlier: Draft): void {
  enclose(chat, earlier);
  updateDraft(chat, { text: [earlier.text, draftOf(chat).text].filter(Boolean).join('\n') });
}

export function saveDraft(chat: string): void {
  clearTimeout(unsaved.get(chat));
  if (!unsaved.delete(chat)) return;
  call('composer.saveDraft', { chat, draft: draftOf(chat) }).catch((error: unknown) => {
    if (!unsaved.has(chat)) unsaved.set(chat, undefined);
    toastError(error);
  });
}

export function saveAllDrafts(): void {
  for (const chat of unsaved.keys()) saveDraft(chat);
}
