import { ACCESS_MODES } from '#shared/options.ts';
import { viewOf } from '../engine/index.ts';
import { chooseMode } from './choose-mode.ts';

/** What Shift+Tab does. */
export function useCycleMode(chat: string, project: string): () => void {
  return () => {
    const current = viewOf(chat)?.options.mode;
    const next = current && ACCESS_MODES[(ACCESS_MODES.indexOf(current) + 1) % ACCESS_MODES.length];
    if (next) chooseMode({ chat, project, cycling: true }, next);
  };
}
