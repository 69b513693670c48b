import * as z from 'zod';
import type { ModelFacts, ModelInfo } from '../models.ts';
import type { Preferences, PreferencesPatch } from '../preferences.ts';
import type { KeySource } from '../views/keys.ts';
import { chat, project, request } from './define.ts';

export interface BrokenFile {
  path: string;
  line?: number;
  reason: string;
}

export interface SetupStatus {
  /** The folder that holds the settings. */
  home: string;
  broken: BrokenFile[];
  /** False on a first run. */
  hasModel: boolean;
  /** Why the chat's model cannot be used, such as a missing key. */
  problem?: string;
}

export interface ProviderInfo {
  id: string;
  name: string;
  baseUrl: string;
  local: boolean;
  /** The user's files hold it or its key, so it can be removed. */
  saved: boolean;
  /** Only a flag, a variable or a `.env` gives its address. */
  temporary: boolean;
  key: KeySource;
  keyPage?: string;
  defaultModel?: string;
}

const draftSchema = z.object({
  /** Absent for a new custom endpoint, which gets its id from `name`. */
  id: z.string().optional(),
  name: z.string().max(200),
  baseUrl: z.string().max(2000),
  /** A key, or `$VARIABLE`. Empty keeps what there is. */
  key: z.string(),
  model: z.string().max(500),
});
/** A provider as the user is filling it in. */
export type ProviderDraft = z.infer<typeof draftSchema>;

/** Something found on this machine that a first chat can use. Without a model, it is a server that has none yet. */
export interface Offer extends ProviderDraft {
  found: string;
  local: boolean;
}

export interface ModelChoice {
  ref: string;
  id: string;
  name: string;
  providerName: string;
  contextWindow?: number;
}

const priceSchema = z.object({
  input: z.number().nonnegative(),
  cached: z.number().nonnegative().optional(),
  output: z.number().nonnegative(),
});
const overridesSchema = z.object({
  contextWindow: z.int().positive().optional(),
  price: priceSchema.optional(),
});
/** What the user has said about a model. */
export type ModelOverrides = z.infer<typeof overridesSchema>;

export interface OllamaModel extends ModelFacts {
  ref: string;
}

export interface Pull {
  name: string;
  status: string;
  completed?: number;
  total?: number;
}

export interface TrustEntry {
  id: string;
  title: string;
  detail: string;
  hash: string;
  state: 'new' | 'changed' | 'declined' | 'trusted';
}

const ref = z.string();
const shownItems = z.array(z.object({ id: z.string(), hash: z.string() }));

export const settingsRequests = {
  'settings.get': request({}).returns<Preferences>(),
  'settings.set': request({
    patch: z.custom<PreferencesPatch>((patch) => typeof patch === 'object' && patch !== null),
  }),
  'settings.status': request({ chat }).returns<SetupStatus>(),
  /** The text of `global.md`. */
  'settings.instructions': request({}).returns<string>(),
  /** Refuses if the file no longer holds `base`. */
  'settings.saveInstructions': request({ text: z.string(), base: z.string() }),

  /** Empty once a model is set: nothing is probed then. */
  'providers.offers': request({ project }).returns<Offer[]>(),
  'providers.list': request({ project }).returns<ProviderInfo[]>(),
  /** Model ids, the suggested one first. */
  'providers.discover': request({ draft: draftSchema }).returns<string[]>(),
  /** Fails with the provider's reason unless the model answers. */
  'providers.test': request({ draft: draftSchema }),
  /** The first one's model becomes the chat's and the default. Gives what the user should know about their keys. */
  'providers.save': request({ chat, drafts: z.array(draftSchema).min(1) }).returns<string[]>(),
  'providers.setKey': request({ project, id: z.string(), key: z.string() }).returns<string>(),
  'providers.remove': request({ project, id: z.string() }),

  /** Null until a model is set up. */
  'models.current': request({ chat }).returns<ModelInfo | null>(),
  'models.list': request({ chat }).returns<ModelChoice[]>(),
  'models.choose': request({ chat, ref }),
  'models.details': request({ project, ref }).returns<{ info: ModelInfo; overrides: ModelOverrides }>(),
  'models.override': request({ project, ref, overrides: overridesSchema }),

  'ollama.list': request({ project }).returns<OllamaModel[]>(),
  /** Resolves with whether the pull finished, rather than being cancelled. */
  'ollama.pull': request({ project, name: z.string() }).returns<boolean>(),
  'ollama.pulls': request({}).returns<Pull[]>(),
  'ollama.cancel': request({ name: z.string() }),

  'trust.list': request({ project }).returns<TrustEntry[]>(),
  'trust.grant': request({ project, items: shownItems }),
  /** Keeps them off, and stops asking until they change. */
  'trust.decline': request({ project, items: shownItems }),
  'trust.revoke': request({ project, id: z.string() }),
};
