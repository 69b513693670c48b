import { create } from 'zustand';
import type { AccessMode } from '#shared/options.ts';
import { call } from '../engine/index.ts';
import { toastError } from '../ui/index.ts';

export interface ModeChoice {
  chat: string;
  project: string;
  /** The user is stepping through the modes, and may only be passing this one. */
  cycling?: boolean;
}

/** The choice of full access that waits to be confirmed. */
export const useUnconfirmedChoice = create<ModeChoice | null>(() => null);

export function chooseMode(choice: ModeChoice, mode: AccessMode): void {
  const { chat } = choice;
  const apply = async (): Promise<void> => {
    if (mode === 'full-access' && !(await call('permissions.get', { chat })).fullAccessConfirmed)
      return useUnconfirmedChoice.setState(choice, true);
    await call('chat.configure', { chat, options: { mode } });
  };
  apply().catch(toastError);
}
