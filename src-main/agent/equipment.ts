import type { Chat } from '../chats/chat.ts';
import type { Prompt } from '../context/tokens.ts';
import { mcpOf } from '../mcp/servers.ts';
import type { Model } from '../providers/model.ts';
import { resolveModel } from '../settings/models.ts';
import { loadBackground, systemPrompt, type Background } from './system-prompt.ts';
import { toolboxFor, type Toolbox } from './toolbox.ts';

/** What one turn works with. */
export interface Equipment {
  model: Model;
  background: Background;
  /** Asked before each step, since modes and servers change during a turn. */
  forStep: () => { prompt: Prompt; toolbox: Toolbox };
}

export async function equip(chat: Chat): Promise<Equipment> {
  const [model, background] = await Promise.all([
    resolveModel(chat.project, chat.options.model),
    loadBackground(chat.project),
  ]);
  return {
    model,
    background,
    forStep() {
      const toolbox = toolboxFor(chat, model.info, mcpOf(chat.project).tools);
      return { toolbox, prompt: { system: systemPrompt(chat, background), tools: toolbox.specs } };
    },
  };
}
