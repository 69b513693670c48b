import {
  callsOf,
  contextOf,
  entriesOf,
  imagesOf,
  textOf,
  type ContextEntry,
  type Exchange,
} from '#shared/views/context.ts';
import { oneLine } from '#shared/words.ts';
import type { Chat } from '../chats/chat.ts';
import { UNFINISHED } from '../chats/interrupted.ts';
import { nullIfMissing } from '../core/errors.ts';
import { perOwner } from '../core/owner.ts';
import type { ImageData, Message } from '../providers/model.ts';

type LoadedImages = Map<string, ImageData>;

const imagesInContext = perOwner((_chat: Chat) => ({ loaded: new Map() as LoadedImages }));

/** The messages of the chat's next request. Each call is followed at once by exactly one result. */
export async function messagesFor(chat: Chat): Promise<Message[]> {
  const { compaction, pinned, exchanges } = contextOf(chat.branch);
  const images = await loadImages(chat, [...pinned, ...entriesOf(exchanges)]);
  const opening = `[From Cass: the earlier part of this chat was compacted.]\n\n${compaction?.summary}`;
  return [
    ...(compaction ? [{ role: 'user', text: opening } as const] : []),
    ...pinned.map((entry) => pinnedMessage(chat, entry, images)),
    ...exchanges.flatMap((exchange) => messagesOf(exchange, images)),
  ];
}

function pinnedMessage({ branch }: Chat, entry: ContextEntry, loaded: LoadedImages): Message {
  const { record } = entry;
  const call =
    record.type === 'result' &&
    branch
      .flatMap((other) => (other.type === 'assistant' ? other.calls : []))
      .find(({ id }) => id === record.call);
  const source = call ? `: the result of ${call.name} ${oneLine(call.arguments, 200)}` : '';
  return {
    role: 'user',
    text: `[Pinned by the user${source}]\n${textOf(entry)}`,
    images: imagesFor(entry, loaded),
  };
}

function imagesFor(entry: ContextEntry | undefined, loaded: LoadedImages): ImageData[] | undefined {
  const images = entry && imagesOf(entry).flatMap(({ blob }) => loaded.get(blob) ?? []);
  return images?.length ? images : undefined;
}

function messagesOf({ message, results }: Exchange, loaded: LoadedImages): Message[] {
  const { record } = message;
  const text = textOf(message);
  if (record.type !== 'assistant') return [{ role: 'user', text, images: imagesFor(message, loaded) }];

  const calls = callsOf(message);
  // What a provider signed no longer matches once the text is replaced.
  const { reasoning, replay } = text === record.text ? record : {};
  return [
    { role: 'assistant', text, reasoning, calls, model: record.model, replay },
    ...calls.map(({ id, name }): Message => {
      const result = results.find((entry) => entry.record.call === id);
      return {
        role: 'tool',
        call: id,
        name,
        text: result ? textOf(result) : UNFINISHED.interrupted,
        failed: result?.record.status !== 'ok',
        images: imagesFor(result, loaded),
      };
    }),
  ];
}

/** Reads each image once, and forgets it when it leaves the context. */
async function loadImages(chat: Chat, entries: ContextEntry[]): Promise<LoadedImages> {
  const cache = imagesInContext(chat);
  const loaded: LoadedImages = new Map();
  for (const { blob, mime } of entries.flatMap(imagesOf)) {
    const base64 =
      cache.loaded.get(blob)?.base64 ??
      (await chat.engine.blobs.get(blob).catch(nullIfMissing))?.toString('base64');
    if (base64) loaded.set(blob, { mime, base64 });
  }
  return (cache.loaded = loaded);
}
