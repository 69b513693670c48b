import type { ProviderDraft, ProviderInfo } from '#shared/contract/settings.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { providerIn, requireProvider, type Choice } from './choice.ts';
import { entryFor, readDraft, requireModel, type Drafted } from './drafts.ts';
import { filesOf, requireSoundFiles } from './home-files.ts';
import { forgetKeys, storedKeyPlace, storeKey } from './key-store.ts';
import { cleanKey, keySourceOf } from './keys.ts';
import { forgetListing } from './listings.ts';
import { knownProviders, variableIn, type Provider } from './providers.ts';
import type { ProviderEntry } from './schemas.ts';
import { scopeOf } from './scope.ts';
import { announceSettings } from './watch.ts';

export async function listProviders(project: Project): Promise<ProviderInfo[]> {
  const { engine } = project;
  const { providers } = await scopeOf(project);
  return providers.map((provider) => ({
    id: provider.id,
    name: provider.name,
    baseUrl: provider.baseUrl,
    local: provider.preset?.local ?? false,
    saved: isSaved(engine, provider),
    temporary: provider.source === 'run',
    key: keySourceOf(engine, provider),
    keyPage: provider.preset?.keyPage,
    defaultModel: provider.defaultModel,
  }));
}

/** Saves each provider, and makes the first one's model the default. `notes` say where typed keys went. */
export async function saveProviders(
  engine: Engine,
  drafts: ProviderDraft[],
): Promise<{ ref: string; notes: string[] }> {
  requireSoundFiles(engine);
  const checked: (Drafted & Choice)[] = [];
  for (const draft of drafts) {
    const taken = checked.map(({ entry }) => entry.id);
    checked.push({ ...readDraft(engine, draft, taken), id: requireModel(draft) });
  }
  const notes: string[] = [];
  for (const { entry, provider, typedKey, id } of checked) {
    saveEntry(engine, { ...entry, default_model: id });
    if (typedKey) notes.push(await keepKey(engine, provider, typedKey));
  }
  const [first] = checked as [Choice & Drafted];
  saveDefault(engine, first);
  return { ref: `${first.provider.id}:${first.id}`, notes };
}

export function saveDefault(engine: Engine, { provider, id }: Choice, home?: Provider): void {
  const { config, settings } = filesOf(engine);
  if (provider.source === 'run') {
    settings.update((file) => (file.endpointModels = { ...file.endpointModels, [provider.baseUrl]: id }));
  } else {
    ensureListed(engine, provider);
    config.update((file) => Object.assign(file, { default_provider: provider.id, default_model: id }));
    if (home) settings.update((file) => delete file.endpointModels?.[home.baseUrl]);
  }
  announceSettings(engine);
}

/** Cassady refuses files that name a provider which `providers.json` lacks. */
export function ensureListed(engine: Engine, { id }: Provider): void {
  // The entry is made from the preset alone, since what a flag or a variable adds lasts for one run.
  const known = knownProviders(engine).find((provider) => provider.id === id);
  if (known?.source === 'preset') saveEntry(engine, entryFor(known));
}

/** Takes a key or `$VARIABLE`, and says where the key is now. */
export async function setKey(project: Project, id: string, typed: string): Promise<string> {
  const { engine } = project;
  requireSoundFiles(engine);
  const provider = requireProvider(await scopeOf(project), id);
  if (provider.codex) throw new UserError(`${provider.name} takes no key. Sign in with \`codex login\`.`);
  const key = cleanKey(engine, typed);
  const variable = variableIn(key);
  if (variable === undefined) return keepKey(engine, provider, key);

  if (provider.source === 'run')
    throw new UserError(
      `${provider.name} is not a saved provider. Pass --api-key-env ${variable}, or add it with /login.`,
    );
  saveEntry(engine, entryFor(provider, key));
  await forgetKeys(engine, provider.id);
  announceSettings(engine);
  const isSet = Boolean(engine.env[variable]);
  return `${provider.name} now takes its key from $${variable}${isSet ? '' : ', which is not set yet'}.`;
}

/** Leaves variables, the Codex sign-in and the account itself alone. */
export async function removeProvider(project: Project, given: string): Promise<string> {
  const { engine } = project;
  requireSoundFiles(engine);
  const provider = requireProvider(await scopeOf(project), given);
  const { id, name } = provider;
  if (!isSaved(engine, provider))
    throw new UserError(`Nothing is saved for ${name}, so there is nothing to remove.`);

  const { config, settings, providers, models } = filesOf(engine);
  await forgetKeys(engine, id);
  config.update((file) => {
    const owner = file.default_provider ?? file.provider;
    if (owner ? owner !== id : !provider.models.includes(file.default_model ?? file.model ?? '')) return;
    for (const key of ['default_provider', 'default_model', 'provider', 'model', 'base_url', 'api_key_env'])
      delete file[key];
  });
  settings.update((file) => {
    if (String(file.visionModel).startsWith(`${id}:`)) delete file.visionModel;
  });
  models.update((file) => (file.models = file.models.filter((model) => model.provider !== id)));
  providers.update((file) => (file.providers = file.providers.filter((entry) => entry.id !== id)));
  announceSettings(engine);

  const left = providerIn(await scopeOf(project), id);
  const source = left && keySourceOf(engine, left);
  return `Removed ${name}.${source?.type === 'variable' ? ` $${source.variable} is still set, so its models stay usable.` : ''}`;
}

function isSaved(engine: Engine, provider: Provider): boolean {
  const isListed = filesOf(engine).providers.value.providers.some(({ id }) => id === provider.id);
  return isListed || storedKeyPlace(engine, provider) !== undefined;
}

/** Keeps the keys of an existing entry that `entry` does not have. */
function saveEntry(engine: Engine, entry: ProviderEntry): void {
  filesOf(engine).providers.update(({ providers }) => {
    const existing = providers.find(({ id }) => id === entry.id);
    if (existing) Object.assign(existing, entry);
    else providers.push(entry);
  });
}

async function keepKey(engine: Engine, provider: Provider, key: string): Promise<string> {
  const place = await storeKey(engine, provider, key);
  forgetListing(engine, provider);
  announceSettings(engine);
  const where =
    place === 'keychain'
      ? 'the system keychain'
      : `${filesOf(engine).keys.path}, which only you can read, since no keychain was available`;
  const source = keySourceOf(engine, provider);
  const beaten =
    'variable' in source ? ` ${source.variable} is used in its place for as long as it is set.` : '';
  return `The key for ${provider.name} is saved in ${where}.${beaten}`;
}
