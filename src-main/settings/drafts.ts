import type { ProviderDraft } from '#shared/contract/settings.ts';
import type { Engine } from '../core/engine.ts';
import { UserError } from '../core/errors.ts';
import { connectModel } from '../providers/connect.ts';
import { cleanKey, endpointOf } from './keys.ts';
import { freshListing } from './listings.ts';
import { describeModel, findListed } from './model-info.ts';
import {
  checkedUrl,
  ENDPOINT,
  fromEntry,
  knownProviders,
  movedTo,
  presetProviders,
  providerAt,
  variableIn,
  type Provider,
} from './providers.ts';
import type { ProviderEntry } from './schemas.ts';

const TEST_TIMEOUT_MS = 30_000;

export interface Drafted {
  entry: ProviderEntry;
  provider: Provider;
  /** A key that was typed in, and is not stored yet. */
  typedKey?: string;
}

/** `taken` holds ids that a new custom endpoint must not get. */
export function readDraft(engine: Engine, draft: ProviderDraft, taken: string[] = []): Drafted {
  const baseUrl = checkedUrl(draft.baseUrl, 'The address');
  const known = knownProviders(engine);
  const before = known.find(({ id }) => id === draft.id);
  if (before?.excluded && before.baseUrl === baseUrl)
    throw new UserError(`CASS_PROVIDER_URLS leaves ${before.name} out. Add it there, or unset the variable.`);
  const name = draft.name.trim() || new URL(baseUrl).host;
  const id = freeId(name, [ENDPOINT, ...taken, ...known.map((provider) => provider.id)]);
  const base = before ? movedTo(before, baseUrl) : { ...providerAt([], baseUrl), id, name };

  const key = draft.key.trim() ? cleanKey(engine, draft.key) : undefined;
  const typedKey = key && variableIn(key) === undefined ? key : undefined;
  const entry = entryFor(base, key);
  return { entry, provider: fromEntry(entry, presetProviders(engine.env)), typedKey };
}

/** An entry that Cassady accepts too. A typed key is stored elsewhere, and the entry names a variable that can override it. */
export function entryFor(provider: Provider, key?: string): ProviderEntry {
  const { id, name, baseUrl, codex, protocol, keyVariables, literalKey } = provider;
  if (codex)
    return { id, name, kind: 'chatgpt-codex', base_url: baseUrl.replace(/(\/responses)?$/, '/responses') };

  const typedVariable = key === undefined ? undefined : variableIn(key);
  if (typedVariable !== undefined && !/^[A-Za-z_]\w*$/.test(typedVariable))
    throw new UserError('A variable is written as $NAME, with only letters, digits and _ in the name.');
  const ownVariable = key && `CASS_${id.toUpperCase().replaceAll(/\W/g, '_')}_API_KEY`;
  const variable = typedVariable ?? keyVariables[0] ?? ownVariable;
  const api_key = (!key && literalKey) || (variable && `$${variable}`);
  const base_url = protocol === 'ollama' ? baseUrl.replace(/(\/v1)?$/, '/v1') : baseUrl;
  return { id, name, kind: api_key ? 'openai-compatible' : 'cassady-api', base_url, api_key };
}

/** The ids of the models that can call tools, the suggested one first. */
export async function discoverModels(engine: Engine, draft: ProviderDraft): Promise<string[]> {
  const { provider, typedKey } = readDraft(engine, draft);
  const listing = await freshListing(engine, provider, typedKey).catch(withoutChatAdvice);
  const ids = listing.filter(({ tools }) => tools !== false).map(({ id }) => id);
  return ids.includes(draft.model) ? [...new Set([draft.model, ...ids])] : ids;
}

/** Some servers list their models for any key, so only the start of a real answer proves one. */
export async function testDraft(engine: Engine, draft: ProviderDraft): Promise<void> {
  const { provider, typedKey } = readDraft(engine, draft);
  const id = requireModel(draft);
  // Loading a local model takes long, and costs the user memory.
  if (provider.preset?.local) {
    const listing = await freshListing(engine, provider, typedKey).catch(withoutChatAdvice);
    if (findListed(listing, id)) return;
  }
  const endpoint = await endpointOf(engine, provider, typedKey).catch(withoutChatAdvice);
  const info = await describeModel(engine, { provider, id });
  const stop = new AbortController();
  const timer = setTimeout(
    () => stop.abort(new UserError(`${provider.name} did not answer in time.`)),
    TEST_TIMEOUT_MS,
  );
  const request = {
    system: 'Answer with one word.',
    tools: [],
    effort: info.efforts[0] ?? 'off',
    fast: false,
    cacheKey: 'setup',
  };
  try {
    await connectModel(endpoint, info, engine.modelFetch).reply(
      { ...request, messages: [{ role: 'user', text: 'Say OK.' }] },
      stop.signal,
      (event) => stop.abort(event.type === 'retry' ? new UserError(event.reason) : 'answered'),
    );
  } catch (error) {
    if (stop.signal.reason !== 'answered') withoutChatAdvice(error);
  } finally {
    clearTimeout(timer);
  }
}

export function requireModel({ name, model }: ProviderDraft): string {
  if (!model.trim()) throw new UserError(`Choose a model for ${name || 'the endpoint'}, or type its id.`);
  return model.trim();
}

/** A last sentence that sends the user to /login or /model is no help in the wizard that those open. */
function withoutChatAdvice(error: unknown): never {
  if (!(error instanceof UserError)) throw error;
  const sentences = error.message.split(/(?<=\.) /);
  const isAdvice = sentences.length > 1 && /[ (]\/(login|models?)\b/.test(sentences.at(-1) ?? '');
  throw isAdvice ? new UserError(sentences.slice(0, -1).join(' ')) : error;
}

function freeId(name: string, taken: string[]): string {
  const stem =
    name
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'custom';
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}
