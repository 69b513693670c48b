import type { Image } from '#shared/records/index.ts';
import {
  contextOf,
  imagesOf,
  textOf,
  type ContextEntry,
  type Exchange,
  type ModelContext,
} from '#shared/views/context.ts';
import type { Chat } from '../chats/chat.ts';
import { UNFINISHED } from '../chats/interrupted.ts';
import { nullIfMissing } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { ImageData, Message } from '../providers/model.ts';

type LoadedImages = Map<string, ImageData>;

const imagesInContext = perOwner((_chat: Chat) => ({ loaded: new Map() as LoadedImages }));

/** The messages of the chat's next request. Each call is followed at once by exactly one result. */
export async function messagesFor(chat: Chat): Promise<Message[]> {
  const context = contextOf(chat.branch);
  const images = await loadImages(chat, context.exchanges);
  const opening = openingOf(context);
  return [
    ...(opening ? [{ role: 'user', text: opening } as const] : []),
    ...context.exchanges.flatMap((exchange) => messagesOf(exchange, images)),
  ];
}

/** What stands in for the compacted part of the chat. */
export function openingOf({ compaction, pinned }: ModelContext): string | undefined {
  if (!compaction) return undefined;
  const kept = pinned.map((entry) => `[Pinned by the user]\n${textOf(entry)}`);
  return ['[From Cass: the earlier part of this chat was compacted.]', compaction.summary, ...kept].join(
    '\n\n',
  );
}

function messagesOf({ message, results }: Exchange, loaded: LoadedImages): Message[] {
  const imagesFor = (entry?: ContextEntry): ImageData[] | undefined => {
    const images = entry && imagesOf(entry).flatMap(({ blob }) => loaded.get(blob) ?? []);
    return images?.length ? images : undefined;
  };
  const { record } = message;
  const text = textOf(message);
  if (record.type !== 'assistant') return [{ role: 'user', text, images: imagesFor(message) }];

  const { calls, model } = record;
  // What a provider signed no longer matches once the text is replaced.
  const { reasoning, replay } = text === record.text ? record : {};
  return [
    { role: 'assistant', text, reasoning, calls, model, replay },
    ...calls.map(({ id, name }): Message => {
      const result = results.find((entry) => entry.record.call === id);
      return {
        role: 'tool',
        call: id,
        name,
        text: result ? textOf(result) : UNFINISHED.interrupted,
        failed: result?.record.status !== 'ok',
        images: imagesFor(result),
      };
    }),
  ];
}

/** Reads each image once, and forgets it when it leaves the context. */
async function loadImages(chat: Chat, exchanges: Exchange[]): Promise<LoadedImages> {
  const cache = imagesInContext(chat);
  const wanted: Image[] = exchanges.flatMap(({ message, results }) =>
    [message, ...results].flatMap(imagesOf),
  );
  const loaded: LoadedImages = new Map();
  for (const { blob, mime } of wanted) {
    const base64 =
      cache.loaded.get(blob)?.base64 ??
      (await chat.engine.blobs.get(blob).catch(nullIfMissing))?.toString('base64');
    if (base64) loaded.set(blob, { mime, base64 });
  }
  return (cache.loaded = loaded);
}
