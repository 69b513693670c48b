import type { Chat } from '../chats/chat.ts';
import { currentModel } from '../settings/models.ts';
import { preferencesOf } from '../settings/preferences.ts';

export async function offersFast(chat: Chat): Promise<boolean> {
  return (await currentModel(chat))?.fast ?? false;
}

export async function fastModeStatus(chat: Chat): Promise<string> {
  if (!preferencesOf(chat.engine).fast) return 'off';
  return (await offersFast(chat)) ? 'on' : 'unavailable with this model, and on for the models that offer it';
}
