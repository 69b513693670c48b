import type { ModelInfo } from '#shared/models.ts';
import { perOwner } from '../core/owner.ts';
import { makeDefault } from '../settings/model-choices.ts';
import { announceSettings } from '../settings/watch.ts';
import type { Chat } from './chat.ts';

/** The list that the chat last printed, which `/model NUMBER` counts in. */
export const numberedModelsOf = perOwner((_chat: Chat): { refs?: string[] } => ({}));

/** Switches the chat, and makes the model the default. `notes` say what may stop it from working. */
export async function switchModel(chat: Chat, ref: string): Promise<{ info: ModelInfo; notes: string[] }> {
  chat.assertIdle();
  const { info, effort = chat.options.effort, notes } = await makeDefault(chat, ref);
  chat.configure({ model: info.ref, effort });
  announceSettings(chat.engine);
  return { info, notes };
}
