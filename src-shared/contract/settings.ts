import * as z from 'zod';
import type { ModelInfo } from '../models.ts';
import type { Preferences, PreferencesPatch } from '../preferences.ts';
import { chat, project, request } from './define.ts';

/** Where a provider's key comes from. The key itself never leaves main. */
export type KeySource =
  | { type: 'variable' | 'project'; variable: string }
  | { type: 'keychain' | 'file' | 'literal' | 'codex' | 'none' }
  | { type: 'missing'; variable?: string };

export interface TrustEntry {
  id: string;
  title: string;
  detail: string;
  hash: string;
  state: 'new' | 'changed' | 'trusted';
}

export const settingsRequests = {
  'settings.get': request({}).returns<Preferences>(),
  'settings.set': request({
    patch: z.custom<PreferencesPatch>((patch) => typeof patch === 'object' && patch !== null),
  }),

  /** Null until a model is set up. */
  'models.current': request({ chat }).returns<ModelInfo | null>(),

  'trust.list': request({ project }).returns<TrustEntry[]>(),
  'trust.grant': request({ project, items: z.array(z.object({ id: z.string(), hash: z.string() })) }),
  'trust.revoke': request({ project, id: z.string() }),
};
