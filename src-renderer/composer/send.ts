import type { Draft } from '#shared/contract/composer.ts';
import { mentionsIn } from '#shared/mentions.ts';
import { call, fire } from '../engine/index.ts';
import { toast, toastError } from '../ui/index.ts';
import { signal } from '../window/signals.ts';
import { perform } from '../window/window-store.ts';
import { draftOf, putBack, saveDraft, updateDraft } from './drafts.ts';

const COMMAND = /^\s*(!|\/[^\s/.]+(\s|$))/;
const NOTHING = { images: [], attachments: [] };

/** Reading a message's mentions takes time, and the next message must not overtake it. */
let reading: Promise<unknown> = Promise.resolve();

export function hasContent({ text, images, attachments }: Draft): boolean {
  return text.trim() !== '' || images.length + attachments.length > 0;
}

/** Empties the composer at once, and fills it again if the engine refuses. */
export function sendDraft(chat: string, interrupt: boolean): void {
  const draft = draftOf(chat);
  // A command leaves the images and files for the message that they were meant for.
  const isCommand = COMMAND.test(draft.text);
  const sent = isCommand ? { text: draft.text, ...NOTHING } : draft;
  updateDraft(chat, isCommand ? { text: '' } : { text: '', ...NOTHING });
  saveDraft(chat);
  signal('scroll-transcript', 'end');

  const message = reading.then(() => (isCommand ? sent : withMentions(chat, sent)));
  reading = message.catch(() => {});
  message
    .then(({ text, images, attachments }) =>
      call('chat.send', {
        chat,
        text,
        interrupt,
        ...(images.length > 0 && { images }),
        ...(attachments.length > 0 && { attachments }),
      }),
    )
    .then(
      ({ action }) => action && perform(action),
      (error: unknown) => {
        putBack(chat, sent);
        toastError(error);
      },
    );
  fire('composer.addToHistory', { chat, text: sent.text });
}

async function withMentions(chat: string, draft: Draft): Promise<Draft> {
  const { text } = draft;
  if (mentionsIn(text).length === 0) return draft;
  const { images, attachments, leftOut } = await call('composer.mentions', { chat, text });
  for (const reason of leftOut) toast(reason, { tone: 'error' });
  return { text, images: [...draft.images, ...images], attachments: [...draft.attachments, ...attachments] };
}
